import { expect, test } from "vitest";
import { placeCard } from "./placement";

const CARD = { width: 336, height: 200 };
const WINDOW = { width: 1280, height: 800 };

test("the card leaves its target uncovered", () => {
  const button = { x: 1150, y: 10, width: 112, height: 32 };
  const panel = { x: 960, y: 52, width: 320, height: 748 };
  expect(placeCard(button, CARD, WINDOW)).toEqual({ x: 936, y: 58 });
  expect(placeCard(panel, CARD, WINDOW).x + CARD.width).toBeLessThan(panel.x);
});

test("with no room or no target, the card stays inside the window", () => {
  const small = { width: 360, height: 300 };
  for (const target of [undefined, { x: 0, y: 0, ...small }]) {
    const { x, y } = placeCard(target, CARD, small);
    expect(
      Math.min(x, y, small.width - x - CARD.width, small.height - y - CARD.height),
    ).toBeGreaterThan(0);
  }
});
