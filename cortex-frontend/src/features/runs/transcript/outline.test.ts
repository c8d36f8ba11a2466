import { expect, test } from "vitest";
import type { Setup, Step } from "@/shared/api/types";
import { nameAt } from "../state/stepPaths";
import { flatten, outline, scaleOf } from "./outline";

const DAY = 86_400_000;

const setup: Setup = {
  input: "",
  attachments: [],
  graph: {
    nodes: [
      { id: "draft", kind: "agent" },
      { id: "gate", kind: "approval" },
      { id: "send", kind: "agent" },
      { id: "loop", kind: "loop", name: "Polish", config: { canvas_id: "inner" } },
    ],
  },
  pipelines: { inner: { nodes: [{ id: "7", kind: "agent", name: "Critic" }] } },
};

const iso = (ms: number) => new Date(ms).toISOString();
const outlineOf = (...spans: [path: string, start: number, end: number][]) =>
  outline(
    setup,
    spans.map(
      ([path, start, end]) => ({ path, started_at: iso(start), ended_at: iso(end) }) as Step,
    ),
    new Map(),
    0,
  );

test("steps are grouped by round, also before their loop has ended", () => {
  const entries = outlineOf(["loop/10/7", 5, 6], ["loop/2/7", 6, 9], ["draft", 0, 4]);

  expect(flatten(entries).map(({ path, start, end }) => [path, start, end])).toEqual([
    ["draft", 0, 4],
    ["loop", 5, 9],
    ["loop/2", 6, 9],
    ["loop/2/7", 6, 9],
    ["loop/10", 5, 6],
    ["loop/10/7", 5, 6],
  ]);
  expect(nameAt(setup, "loop/2/7")).toBe("Polish › Round 2 › Critic");
});

test("a day's wait for approval leaves most of the timeline to the work", () => {
  const scale = scaleOf(
    outlineOf(["draft", 0, 1000], ["gate", 1000, DAY], ["send", DAY, DAY + 1000]),
  );

  expect(scale.at(1000)).toBeGreaterThan(0.4);
  expect(scale.at(DAY)).toBeLessThan(0.6);
  expect(scale.at(DAY + 1000)).toBe(1);
  expect(scale.cuts).toEqual([[1000, DAY]]);
});

test("a wait is not shortened while another branch works", () => {
  const scale = scaleOf(outlineOf(["draft", 0, 1000], ["gate", 100, 900]));

  expect([scale.at(100), scale.at(900), scale.cuts]).toEqual([0.1, 0.9, []]);
});
