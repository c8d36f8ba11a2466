interface Size {
  width: number;
  height: number;
}

export interface Box extends Size {
  x: number;
  y: number;
}

const GAP = 16;
const MARGIN = 8;

/** Where the card goes: beside its target if it fits, and always inside the window. */
export function placeCard(target: Box | undefined, card: Size, window: Size) {
  const inside = (x: number, y: number) => ({
    x: Math.max(MARGIN, Math.min(x, window.width - card.width - MARGIN)),
    y: Math.max(MARGIN, Math.min(y, window.height - card.height - MARGIN)),
  });
  if (!target) return inside((window.width - card.width) / 2, (window.height - card.height) / 2);

  const x = target.x + (target.width - card.width) / 2;
  const y = target.y + (target.height - card.height) / 2;
  const covered = (spot: { x: number; y: number }) =>
    shared(spot.x, card.width, target.x, target.width) *
    shared(spot.y, card.height, target.y, target.height);
  return [
    inside(x, target.y + target.height + GAP),
    inside(x, target.y - card.height - GAP),
    inside(target.x + target.width + GAP, y),
    inside(target.x - card.width - GAP, y),
  ].reduce((best, spot) => (covered(spot) < covered(best) ? spot : best));
}

const shared = (a: number, aLength: number, b: number, bLength: number) =>
  Math.max(0, Math.min(a + aLength, b + bLength) - Math.max(a, b));
