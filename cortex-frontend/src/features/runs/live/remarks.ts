/** What a finished run's summary says about its steps. */
import { describeApproval } from "@/features/approvals/approvalText";
import type { NodeRun, Run } from "../state/applyEvent";

export interface Remark {
  message: string;
  paths: string[];
}

/** Groups steps by message, since several often fail in the same way. */
function gather(nodes: Run["nodes"], about: (node: NodeRun) => (string | false | undefined)[]) {
  const remarks = new Map<string, Remark>();
  for (const [path, node] of nodes) {
    for (const message of new Set(about(node))) {
      if (!message) continue;
      const remark = remarks.get(message) ?? { message, paths: [] };
      remark.paths.push(path);
      remarks.set(message, remark);
    }
  }
  return [...remarks.values()];
}

export const failuresIn = (nodes: Run["nodes"]) =>
  gather(nodes, ({ status, reason }) => [status === "failed" && reason]);

export const remarksIn = (nodes: Run["nodes"]) =>
  gather(nodes, ({ status, approval, nesting, completion, notices }) => [
    status === "rejected" && approval && `${describeApproval(approval)}.`,
    nesting?.end?.reason === "cap" && nesting.end.message,
    completion?.reused && "Reused from the earlier run.",
    completion?.truncated && "The answer stopped at the output limit.",
    ...notices.map(({ message }) => message),
  ]);
