import { clsx } from "clsx";
import { hasFailed, type NodeRun } from "../state/applyEvent";
import { AgentWait } from "./AgentWait";
import { Receipts } from "./Receipt";

/** What a node has said so far, or why it says nothing. */
export function LiveText({ node }: { node: NodeRun }) {
  return (
    <>
      <Receipts calls={node.calls} />
      {(node.isAgent || node.calls.length === 0) && <Words node={node} />}
    </>
  );
}

function Words({ node }: { node: NodeRun }) {
  if (
    node.wait ||
    node.status === "retrying" ||
    (node.status === "running" && !node.text && !node.nesting)
  )
    return <AgentWait run={node} />;
  return (
    <p className={clsx("whitespace-pre-wrap empty:hidden", hasFailed(node) && "text-error")}>
      {node.reason ??
        (node.case
          ? `Took “${node.case}”.`
          : node.text || node.notices[0]?.message || node.approval?.message)}
    </p>
  );
}
