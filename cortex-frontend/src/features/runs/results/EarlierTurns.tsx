import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { Button } from "@/shared/ui/Button";

export function EarlierTurns({ of: turns }: { of: UseInfiniteQueryResult }) {
  if (!turns.hasNextPage) return null;
  return (
    <Button
      variant="quiet"
      busy={turns.isFetchingNextPage}
      onClick={() => turns.fetchNextPage()}
      className="justify-self-center"
    >
      Show earlier turns
    </Button>
  );
}
