/** Turns what a run learns after it has ended into events, as if the run had sent them. */
import { hasPendingWork } from "@/features/memory/pools/pendingWork";
import { isProposal } from "@/features/memory/pools/scopes";
import type { ExecutionEvent, Memory, RunMemory, Summary } from "@/shared/api/types";
import type { Run } from "./applyEvent";

/** Leaves out conflicts among proposals, which nobody can settle. */
const conflictsIn = (report: RunMemory) => report.disputed.filter(({ a }) => !isProposal(a));

/** A run's summary is written as it ends. This adds what has come since. */
export function withLateLearning(summary: Summary, report?: RunMemory): Summary {
  if (!report || !hasPendingWork(summary)) return summary;
  return {
    ...summary,
    memories_written: Math.max(summary.memories_written, report.added.length),
    conflicts: Math.max(summary.conflicts, conflictsIn(report).length),
    learning_pending: report.learning_pending,
    checks_pending: report.checks_pending,
  };
}

/** The facts and conflicts in `report` that an ended run has not shown yet. */
export function lateEvents({ nodes, conflicts, ending }: Run, report: RunMemory): ExecutionEvent[] {
  if (!ending) return [];
  const written = [...nodes.values()].flatMap((node) => node.written);
  const shown = new Set([...written, ...conflicts.map((it) => it.conflict)].map(({ id }) => id));
  const { execution_id } = ending;
  let seq = ending.seq + written.length + conflicts.length;

  function from({ source }: Memory) {
    const node_id = source.node_id ?? "";
    const path = [...nodes.keys()].find((it) => it.endsWith(`/${node_id}`) && !nodes.has(node_id));
    return {
      execution_id,
      seq: ++seq,
      at: new Date().toISOString(),
      node_id,
      path: path ?? node_id,
    };
  }

  const writes = report.added
    .filter(({ id }) => !shown.has(id))
    .map((memory) => ({ type: "MEMORY_WRITE" as const, ...from(memory), memory }));
  const disputes = conflictsIn(report)
    .filter(({ id }) => !shown.has(id))
    .map((conflict) => {
      const own = conflict.b.source.execution_id === execution_id ? conflict.b : conflict.a;
      return { type: "CONFLICT_DETECTED" as const, ...from(own), conflict };
    });
  return [...writes, ...disputes];
}
