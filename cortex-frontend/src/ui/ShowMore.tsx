import { useState } from "react";

import { Button } from "./Button";

interface Pages {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

export function ShowMore({ of: pages }: { of: Pages }) {
  // After the last page it stays until the keyboard moves on, or the focus would be lost.
  const [hasKeyboard, setHasKeyboard] = useState(false);
  const done = !pages.hasNextPage;
  if (done && !hasKeyboard) return null;
  return (
    <Button
      busy={pages.isFetchingNextPage}
      aria-disabled={done || pages.isFetchingNextPage}
      className="aria-disabled:opacity-50"
      onClick={done ? undefined : () => pages.fetchNextPage()}
      onFocus={(event) => setHasKeyboard(event.currentTarget.matches(":focus-visible"))}
      onBlur={() => setHasKeyboard(false)}
    >
      {done ? "No more to show" : "Show more"}
    </Button>
  );
}
