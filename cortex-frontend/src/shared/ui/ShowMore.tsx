import { useRef, useState } from "react";

import { Button } from "./Button";

interface Pages {
  hasNextPage: boolean;
  isFetchingNextPage: boolean;
  fetchNextPage: () => unknown;
}

export function ShowMore({ of: pages }: { of: Pages }) {
  // After the last page it stays until the keyboard moves on, or the focus would be lost.
  // A click elsewhere leaves it there: the page would shift between the press and the release.
  const [hasKeyboard, setHasKeyboard] = useState(false);
  const tabbedAway = useRef(false);
  const done = !pages.hasNextPage;
  if (done && !hasKeyboard) return null;
  return (
    <Button
      busy={pages.isFetchingNextPage}
      aria-disabled={done || pages.isFetchingNextPage}
      className="aria-disabled:opacity-50"
      onClick={done ? undefined : () => pages.fetchNextPage()}
      onFocus={(event) => {
        tabbedAway.current = false;
        setHasKeyboard(event.currentTarget.matches(":focus-visible"));
      }}
      onKeyDown={(event) => (tabbedAway.current = event.key === "Tab")}
      onBlur={() => setHasKeyboard(hasKeyboard && done && !tabbedAway.current)}
    >
      {done ? "No more to show" : "Show more"}
    </Button>
  );
}
