import { expect, test } from "vitest";
import { fitToView, nextToward, placeLabels } from "./geometry";

const VIEW = { width: 800, height: 600 };
const dot = (id: string, x: number, y: number) => ({ id, text: "A fact worth a label.", x, y });

test("far-flung points are brought into view, and a lone one to the middle", () => {
  const points = [dot("a", -4000, 90), dot("b", 2500, -7000), dot("c", 0, 0)];
  for (const { x, y } of points.map(fitToView(points, VIEW))) {
    expect([x > 0, x < VIEW.width, y > 0, y < VIEW.height]).not.toContain(false);
  }
  expect(fitToView([dot("a", 5, 9)], VIEW)(dot("a", 5, 9))).toEqual({ x: 400, y: 300 });
});

test("a label takes the side that has room, or is left out", () => {
  const dots = [
    dot("left", 300, 50),
    dot("squeezed", 340, 50),
    dot("right", 380, 50),
    dot("away", 900, 50),
  ];
  const sides = placeLabels(dots, VIEW).map(({ id, flipped }) => [id, flipped]);
  expect(sides).toEqual([
    ["left", true],
    ["right", false],
  ]);
});

test("an urgent label may cover a plain dot, but never another urgent one", () => {
  const first = { ...dot("first", 20, 50), urgent: true };
  const [overPlain] = placeLabels([first, dot("plain", 60, 50)], VIEW);
  const [overUrgent] = placeLabels([first, { ...dot("second", 60, 50), urgent: true }], VIEW);
  expect(overPlain).toMatchObject({ id: "first", y: 50 });
  expect(overUrgent).toMatchObject({ id: "first", y: 34 });
});

test("an arrow key goes to the dot that is most directly that way", () => {
  const here = dot("here", 0, 0);
  const dots = [here, dot("askew", 10, 40), dot("ahead", 60, 0)];
  expect(nextToward(dots, here, { x: 1, y: 0 })?.id).toBe("ahead");
  expect(nextToward(dots, here, { x: -1, y: 0 })).toBeUndefined();
});
