export const regionAround = (element: Element | null) =>
  element?.parentElement?.closest<HTMLElement>('[tabindex="-1"]');

/** Move the focus to the region around a control that is about to go, so that it isn't lost. */
export function focusAround(element: Element | null) {
  regionAround(element)?.focus({ preventScroll: true });
}

/** A ref for an element that should be seen when it appears. */
export function bringIntoView(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "nearest" });
}
