// @vitest-environment jsdom
import { expect, test } from "vitest";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { showGraph } from "@/features/drawing/store/fixtures";
import { SUPPORT } from "@/shared/testing/fixtures";
import { worthShowing } from "./useProblems";

test("what is merely unfinished goes unsaid until Run is pressed", async () => {
  await showGraph(SUPPORT);
  const problems = [[], ["just-added"], ["there-before"], ["triage"]].map((node_ids) => ({
    message: "",
    node_ids,
  }));
  const old = new Set(["there-before"]);
  const canvas = useCanvas.getState();
  expect(worthShowing(problems, canvas, old)).toEqual(problems.slice(2));
  expect(worthShowing(problems, { ...canvas, refused: true }, old)).toEqual(problems);
});
