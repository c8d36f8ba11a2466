import { expect, test } from "vitest";
import type { Passage } from "@/shared/api/types";
import { changesOf } from "./changes";

const passage = (heading: string, body: string) =>
  ({ document: "policy.md", heading, text: `## ${heading}\n\n${body}` }) as Passage;

test("a passage is reworded only by a similar one under its own heading", () => {
  const old = [passage("Starter", "Refunds take 30 days."), passage("Gifts", "Store credit only.")];
  const now = [
    passage("Team", "Refunds take 60 days."),
    passage("Starter", "Refunds take 14 days."),
    passage("Gifts", "We no longer sell any cards."),
  ];

  const changes = changesOf(old, now);

  expect(changes.map(({ before, after }) => [before?.heading, after?.heading])).toEqual([
    ["Starter", "Starter"],
    ["Gifts", undefined],
    [undefined, "Team"],
    [undefined, "Gifts"],
  ]);
  expect(changes[0]?.pieces.map(({ value }) => value)).toEqual([
    "Refunds take ",
    "30",
    "14",
    " days.",
  ]);
});
