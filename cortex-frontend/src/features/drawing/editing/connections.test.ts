import { expect, test } from "vitest";
import type { GraphEdge, GraphNode } from "@/shared/api/types";
import { SUPPORT } from "@/shared/testing/fixtures";
import { toFlow } from "../graph/drawing";
import { planConnection } from "./connections";

async function plan(from: string, to: string, ...extra: GraphEdge[]) {
  const nodes: GraphNode[] = [
    ...(SUPPORT.nodes ?? []),
    { id: "new", kind: "agent" },
    { id: "policies", kind: "memory" },
  ];
  const { edges } = await toFlow({ nodes, edges: [...(SUPPORT.edges ?? []), ...extra] });
  const node = (id: string) => nodes.find((each) => each.id === id) as GraphNode;
  return planConnection(node(from), node(to), edges);
}

test("the kinds of the two nodes decide the kind of edge", async () => {
  expect((await plan("triage", "new")).edge).toEqual({
    kind: "message",
    source: "triage",
    target: "new",
  });
  expect((await plan("pool", "new")).edge).toEqual({
    kind: "memory",
    source: "new",
    target: "pool",
    access: "read_write",
  });
});

test("an agent that follows one waiting for writers may only read", async () => {
  const { edge } = await plan("new", "pool", {
    kind: "message",
    source: "resolution",
    target: "new",
  });
  expect(edge).toMatchObject({ access: "read" });
});

test("an agent can use a second pool, whose writers the first pool's readers don't wait for", async () => {
  const follows: GraphEdge = { kind: "message", source: "resolution", target: "new" };
  expect((await plan("triage", "policies")).edge).toMatchObject({ target: "policies" });
  expect((await plan("new", "policies", follows)).edge).toMatchObject({ access: "read_write" });
});

test.each([
  ["triage", "triage", /itself/],
  ["triage", "start", /starts the run/],
  ["reply", "new", /ends the pipeline/],
  ["start", "triage", /already leads/],
  ["start", "pool", /Only agents/],
  ["knowledge", "pool", /already connected/],
  ["resolution", "triage", /loop/],
])("%s to %s is refused with a reason", async (from, to, reason) => {
  expect((await plan(from, to)).refusal).toMatch(reason);
});
