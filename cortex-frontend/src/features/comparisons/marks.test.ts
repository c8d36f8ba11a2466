import { expect, test } from "vitest";
import { markUp } from "./marks";

const marked = (text: string, other: string, ...evidence: string[]) =>
  markUp(text, other, new Set(evidence))
    .map(({ text, mark }) => (mark === "evidence" ? `{${text}}` : mark ? `[${text}]` : text))
    .join("");

test("neighbouring differences join, and evidence stands out from them", () => {
  expect(marked("We will gladly refund $49 for order 58213.", "we will look.", "49", "58213")).toBe(
    "We will [gladly refund] ${49} [for order] {58213}.",
  );
});

test("a change of order is a difference", () => {
  expect(marked("Zoë owes Émile", "Émile owes Zoë")).toContain("[");
});

test("equal texts have no marks", () => {
  expect(marked("One,\ntwo.", "One,\ntwo.")).toBe("One,\ntwo.");
});

test("texts too far apart to align still show what only one has", () => {
  const words = (letter: string) => Array.from({ length: 900 }, (_, n) => letter + n).join(" ");
  expect(marked(`both ${words("a")}`, `${words("b")} both`)).toBe(`both [${words("a")}]`);
});
