// @vitest-environment jsdom
import { QueryClientProvider } from "@tanstack/react-query";
import { act, render, screen } from "@testing-library/react";
import { ReactFlowProvider } from "@xyflow/react";
import { beforeEach, expect, test, vi } from "vitest";
import { changeNodes } from "@/features/drawing/editing/flowChanges";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { showGraph } from "@/features/drawing/store/fixtures";
import { BLANK_RUN, receiveEvents, useRun } from "@/features/runs/live/runStore";
import { queryClient } from "@/shared/api/queryClient";
import type { Approval } from "@/shared/api/types";
import { event, serve, SUPPORT } from "@/shared/testing/fixtures";
import { Canvas } from "./Canvas";

const rendered = vi.hoisted(() => new Set<string>());

// Note which cards render anything at all, and whether the canvas around them does.
vi.mock(import("../nodes/NodeCard"), async (original) => {
  const { NodeCard, ...rest } = await original();
  const { Profiler } = await import("react");
  return {
    ...rest,
    NodeCard: (props: Parameters<typeof NodeCard>[0]) => (
      <Profiler id={props.spec.id} onRender={(id) => rendered.add(id)}>
        <NodeCard {...props} />
      </Profiler>
    ),
  };
});
vi.mock(import("./NodePalette"), () => ({
  usePaletteDrop() {
    rendered.add("the canvas");
    return { onDragOver() {}, onDrop() {} };
  },
}));

beforeEach(async () => {
  serve(() => Response.json({ items: [], total: 0, problems: [], idle_settings: [] }));
  queryClient.clear();
  useRun.setState(BLANK_RUN);
  const others = (["branch", "approval", "pipeline", "loop"] as const).map((kind) => ({
    id: kind,
    kind,
  }));
  await showGraph({ ...SUPPORT, nodes: [...(SUPPORT.nodes ?? []), ...others] });
  render(
    <QueryClientProvider client={queryClient}>
      <ReactFlowProvider>
        <Canvas />
      </ReactFlowProvider>
    </QueryClientProvider>,
  );
  await screen.findByText("0 memories");
});

test("tokens re-render their own card, and neither another card nor the canvas", () => {
  act(() =>
    receiveEvents([event("AGENT_ACTIVATED"), event("AGENT_ACTIVATED", { node_id: "knowledge" })]),
  );
  expect(rendered).toContain("the canvas");
  rendered.clear();

  for (const text of ["Charged ", "twice."])
    act(() => receiveEvents([event("AGENT_THINKING", { text })]));

  expect(screen.getByRole("group", { name: "triage, Agent, Running" }).textContent).toContain(
    "Charged twice.",
  );
  expect([...rendered]).toEqual(["triage"]);
});

test("tokens inside a loop re-render no card, not even one with the same id", () => {
  const path = "loop/1/triage";
  const approval = { path: "approval", status: "pending", arguments: {} } as Approval;
  act(() =>
    receiveEvents([
      event("BRANCH_TAKEN", { node_id: "branch", case: "else" }),
      event("APPROVAL_REQUESTED", { node_id: "approval", approval }),
      event("PIPELINE_STARTED", { node_id: "pipeline", rounds: null }),
      event("PIPELINE_STARTED", { node_id: "loop", rounds: 3 }),
      event("AGENT_ACTIVATED", { path }),
    ]),
  );
  expect(screen.getByRole("group", { name: "loop, Loop, Running" }).textContent).toContain(
    "Round 1 of 3",
  );
  rendered.clear();

  act(() => receiveEvents([event("AGENT_THINKING", { path, text: "Inner" })]));

  expect(useRun.getState().nodes.get(path)?.text).toBe("Inner");
  expect([...rendered]).toEqual([]);
});

test("a drag re-renders no card that stays where it is", () => {
  const drag = (x: number) =>
    act(() =>
      changeNodes([{ type: "position", id: "triage", position: { x, y: 0 }, dragging: true }]),
    );
  rendered.clear();
  [10, 20, 30].forEach(drag);

  expect(screen.getByRole("group", { name: "triage, Agent" }).style.transform).toContain("30px");
  rendered.delete("the canvas");
  expect([...rendered]).toEqual(["triage"]);
});

test("a model's markup stays text", () => {
  const output = "<img src=x> <b>bold</b>";
  act(() => receiveEvents([event("AGENT_COMPLETE", { output })]));
  expect(screen.getByText(output).children).toHaveLength(0);
});

test("the nodes that a problem names are marked", () => {
  act(() =>
    useCanvas.setState({ problems: [{ message: "A loop.", node_ids: ["triage", "reply"] }] }),
  );
  const marked = screen.getAllByRole("group", { name: /Needs fixing/ });
  expect(marked.map((node) => node.dataset.id)).toEqual(["triage", "reply"]);
});
