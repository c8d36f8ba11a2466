import { expect, test } from "vitest";
import type { Approval, ExecutionEvent } from "@/shared/api/types";
import type { Passage } from "@/shared/api/types";
import { event, memory, SUMMARY } from "@/shared/testing/fixtures";
import { applyEvents, NO_RUN } from "./applyEvent";

const play = (...events: ExecutionEvent[]) => applyEvents(NO_RUN, events);
const triage = (...events: ExecutionEvent[]) =>
  play(event("AGENT_ACTIVATED"), ...events).nodes.get("triage");
const says = (text: string) => event("AGENT_THINKING", { text });

test("tokens add up", () => {
  expect(triage(says("Charged "), says("twice"))).toMatchObject({
    status: "running",
    text: "Charged twice",
  });
});

test("a second attempt replaces the first one's text", () => {
  expect(triage(says("Half an ans"), event("AGENT_ACTIVATED"), says("Whole"))?.text).toBe("Whole");
});

test("a wait lasts until the agent's next event", () => {
  const waiting = event("AGENT_WAITING", { reason: "rate_limit" });
  expect(triage(waiting)).toMatchObject({ status: "waiting", wait: waiting });
  expect(triage(waiting, says(""))).toMatchObject({ status: "running", wait: undefined });
});

test("reads pulse toward the agent and writes toward the pool", () => {
  const shared = memory("maya::canvas");
  expect(triage(event("MEMORY_READ", { memories: [shared] }))?.pulse?.toward).toBe("agent");
  expect(triage(event("MEMORY_WRITE", { memory: shared }))?.pulse?.toward).toBe("pool");
});

test("a passage alone is recalled, and pulses", () => {
  const passages = [{ id: "p" } as Passage];
  const node = triage(event("MEMORY_READ", { memories: [], passages }));
  expect(node).toMatchObject({ passages, pulse: { toward: "agent" } });
});

test("private memories are listed, and pulse nothing", () => {
  const own = memory("maya::canvas::triage");
  const node = triage(
    event("MEMORY_READ", { memories: [own] }),
    event("MEMORY_WRITE", { memory: own }),
  );
  expect(node).toMatchObject({ recalled: [own], written: [own], pulse: undefined });
});

test("a failed agent leaves the run going", () => {
  const run = play(event("EXECUTION_STARTED"), event("AGENT_ERROR", { message: "No model." }));
  expect(run.status).toBe("running");
  expect(run.nodes.get("triage")).toMatchObject({ status: "failed", reason: "No model." });
});

test("cancelling stops only the agents still at work", () => {
  const run = play(
    event("AGENT_COMPLETE", { output: "Done." }),
    event("AGENT_ACTIVATED", { node_id: "constructor" }),
    event("EXECUTION_ERROR", { code: "cancelled", summary: SUMMARY }),
  );
  expect(run.status).toBe("cancelled");
  expect([...run.nodes.values()].map(({ status }) => status)).toEqual(["done", "stopped"]);
});

test("an event of an unknown type changes nothing", () => {
  const run = play(event("AGENT_ACTIVATED"));
  expect(
    applyEvents(run, [{ ...says(""), type: "NOT_YET_INVENTED" } as unknown as ExecutionEvent]),
  ).toBe(run);
});

const asks = (path: string, status: Approval["status"] = "pending") =>
  event(status === "pending" ? "APPROVAL_REQUESTED" : "APPROVAL_DECIDED", {
    path,
    approval: { path, status, arguments: { text: "Pay it." } } as unknown as Approval,
  });

test("a step inside a loop is kept apart from a node with the same id", () => {
  const run = play(
    says("Outer"),
    event("AGENT_THINKING", { path: "loop/1/triage", text: "Inner" }),
  );
  expect([...run.nodes.values()].map(({ text }) => text)).toEqual(["Outer", "Inner"]);
});

test("a run waits for a person only once nothing else is at work", () => {
  const events = [
    event("PIPELINE_STARTED", { node_id: "loop", rounds: 2 }),
    event("AGENT_ACTIVATED"),
    asks("loop/1/gate"),
    event("AGENT_COMPLETE"),
    asks("loop/1/gate", "approved"),
  ];
  const statuses = events.map((_, last) => play(...events.slice(0, last + 1)).status);
  expect(statuses).toEqual(["running", "running", "running", "waiting", "running"]);
});

test("stopping a waiting run withdraws its approvals", () => {
  const run = play(asks("gate"), event("EXECUTION_ERROR", { code: "cancelled" }));
  expect([run.approvals, run.nodes.get("gate")?.status]).toEqual([[], "stopped"]);
});

test("an approval that a retry takes over is done, and a cut file leaves its agent at work", () => {
  expect(triage(event("NODE_NOTICE", { code: "approval_assumed" }))?.status).toBe("done");
  expect(triage(event("NODE_NOTICE", { code: "files_cut" }))?.status).toBe("running");
});

const call = (id: string) => event("TOOL_CALL", { call_id: id, tool: "gmail_send", arguments: {} });
const receipt = (id: string, status: "done" | "rejected") =>
  event("TOOL_RESULT", { call_id: id, status, summary: "Sent.", details: "", memories: [] });
const question = (path: string, status: Approval["status"]) => ({
  approval: { kind: "tool", path, status } as Approval,
});

test("a receipt ends a tool node, and not an agent", () => {
  expect(play(call("a"), receipt("a", "done")).nodes.get("triage")).toMatchObject({
    status: "done",
    text: "Sent.",
  });
  expect(play(receipt("a", "rejected")).nodes.get("triage")?.status).toBe("rejected");
  expect(triage(call("a"), receipt("a", "done"))).toMatchObject({
    status: "running",
    text: "",
    calls: [{ status: "done", arguments: {} }],
  });
});

test("an agent that is woken keeps its calls, and its open question", () => {
  const asking = [
    call("a"),
    receipt("a", "done"),
    event("APPROVAL_REQUESTED", question("triage:2.1:ask1", "pending")),
    event("AGENT_ACTIVATED"),
  ];
  expect(triage(...asking)?.status).toBe("asking");

  const run = play(
    event("AGENT_ACTIVATED"),
    ...asking,
    event("APPROVAL_DECIDED", question("triage:2.1:ask1", "approved")),
    event("AGENT_ACTIVATED"),
  );
  expect(run.approvals).toEqual([]);
  expect(run.nodes.get("triage")).toMatchObject({ status: "running", calls: [{ id: "a" }] });
});

test("a batch leaves the earlier run as it was", () => {
  const before = play(event("AGENT_ACTIVATED"), says("One"));

  const after = applyEvents(before, [says(" two"), says(" three"), event("EXECUTION_ERROR")]);

  expect(after.nodes.get("triage")).toMatchObject({ text: "One two three", status: "stopped" });
  expect(before.nodes.get("triage")).toMatchObject({ text: "One", status: "running" });
});

test("a retry lasts until the next attempt, which keeps its notice and drops the half answer", () => {
  const retry = event("NODE_NOTICE", { code: "retry" });
  expect(triage(says("Half"), retry)?.status).toBe("retrying");
  expect(triage(says("Half"), retry, event("AGENT_ACTIVATED"))).toMatchObject({
    status: "running",
    text: "",
    notices: [retry],
  });
  expect(triage(retry, event("EXECUTION_ERROR"))?.status).toBe("stopped");
});

test("code ends with its result, or with the line that failed and whether the run fell back", () => {
  const code = (last: ExecutionEvent) => play(last).nodes.get("triage");
  expect(code(event("NODE_COMPLETE", { output: "9" }))).toMatchObject({
    status: "done",
    text: "9",
  });
  expect(code(event("AGENT_ERROR", { line: 2 }))).toMatchObject({ status: "failed", line: 2 });
  expect(code(event("AGENT_ERROR", { handled: true }))?.status).toBe("fellBack");
});
