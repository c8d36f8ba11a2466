import { expect, test } from "vitest";
import type { Graph } from "@/shared/api/types";
import { SUPPORT } from "@/shared/testing/fixtures";
import { toFlow } from "./drawing";
import { toGraph, type FlowNode } from "./flow";

function overlapping(nodes: FlowNode[]) {
  const covers = ({ position: a, width = 0, height = 0 }: FlowNode, b: FlowNode) =>
    a.x < b.position.x + (b.width ?? 0) &&
    b.position.x < a.x + width &&
    a.y < b.position.y + (b.height ?? 0) &&
    b.position.y < a.y + height;
  return nodes.filter((a) => nodes.some((b) => a !== b && covers(a, b)));
}

test("a graph is saved as it was written, unknown fields included", async () => {
  const graph: Graph = {
    format: 1,
    author: "maya",
    nodes: [
      {
        id: "a",
        kind: "agent",
        position: { x: 1, y: 2, z: 3 },
        colour: "red",
        config: { tools: [] },
      },
      { id: "pool", kind: "memory", position: { x: 0, y: 300 } },
    ],
    edges: [{ kind: "memory", source: "pool", target: "a", weight: 2 }],
  };
  expect(toGraph(await toFlow(graph))).toEqual(graph);
});

test("memory edges are drawn from agent to pool, whichever way they were written", async () => {
  const { edges } = await toFlow(SUPPORT);
  expect(edges.filter(({ type }) => type === "memory").map(({ target }) => target)).toEqual([
    "pool",
    "pool",
    "pool",
  ]);
});

test("a graph without positions reads left to right, over its pool", async () => {
  const { nodes } = await toFlow(SUPPORT);
  const at = Object.fromEntries(nodes.map(({ id, position }) => [id, position]));
  const xs = ["start", "triage", "resolution", "reply"].map((id) => at[id]?.x ?? NaN);

  expect(xs).toEqual([...new Set(xs)].sort((a, b) => a - b));
  expect(at.pool?.y).toBe(Math.max(...nodes.map(({ position }) => position.y)));
  expect(overlapping(nodes)).toEqual([]);
});

test("placed nodes stay put, and the others keep clear of them", async () => {
  const { nodes } = await toFlow({
    nodes: [
      { id: "placed", kind: "agent", position: { x: 10, y: 20 } },
      { id: "constructor", kind: "agent" },
      { id: "pool", kind: "memory" },
    ],
    edges: [{ kind: "message", source: "constructor", target: "missing" }],
  });
  expect(nodes[0]?.position).toEqual({ x: 10, y: 20 });
  expect(overlapping(nodes)).toEqual([]);
});

test("a lone pool gets a position", async () => {
  const { nodes } = await toFlow({ nodes: [{ id: "pool", kind: "memory" }] });
  expect(Object.values(nodes[0]?.position ?? {}).map(Number.isFinite)).toEqual([true, true]);
});

test.each(["a b else", "else b a", "b else a"])(
  "what follows a branch is laid out in the order of its cases, if drawn as %s",
  async (drawn) => {
    const labels = drawn.split(" ");
    const when = { op: "contains", value: "x" } as const;
    const { nodes } = await toFlow({
      format: 1,
      nodes: [
        {
          id: "route",
          kind: "branch",
          config: { cases: ["a", "b"].map((label) => ({ label, when })) },
        },
        ...labels.map((id) => ({ id, kind: "agent" as const })),
        { id: "out", kind: "output" },
      ],
      edges: labels.flatMap((id) => [
        { kind: "message" as const, source: "route", target: id, case: id },
        { kind: "message" as const, source: id, target: "out" },
      ]),
    });

    const agents = nodes.filter(({ type }) => type === "agent");
    agents.sort((a, b) => a.position.y - b.position.y);
    expect(agents.map(({ id }) => id)).toEqual(["a", "b", "else"]);
    expect(overlapping(nodes)).toEqual([]);
  },
);

test("the longest chain that a graph may hold gets a place for each node", async () => {
  const ids = Array.from({ length: 2_000 }, (_, index) => `a${index}`);

  const { nodes } = await toFlow({
    nodes: ids.map((id) => ({ id, kind: "agent" })),
    edges: ids.slice(1).map((target, index) => ({ kind: "message", source: `a${index}`, target })),
  });

  expect(new Set(nodes.map(({ position }) => `${position.x} ${position.y}`)).size).toBe(2_000);
}, 60_000);

test("a fallback is laid out below the edge that passes it by", async () => {
  const { nodes } = await toFlow({
    nodes: [
      { id: "call", kind: "tool" },
      { id: "fallback", kind: "text" },
      { id: "out", kind: "output" },
    ],
    edges: [
      { kind: "message", source: "call", target: "fallback", case: "error" },
      { kind: "message", source: "call", target: "out" },
      { kind: "message", source: "fallback", target: "out" },
    ],
  });
  const [call = 0, fallback = 0, out = 0] = nodes.map(({ position }) => position.y);
  const halfACard = 70;
  expect(fallback).toBeGreaterThan(Math.max(call, out) + halfACard);
});
