/** An error edge is taken only when its source fails. */
import type { GraphNode } from "@/shared/api/types";
import { caseOf, exitsOf } from "./cases";
import type { FlowEdge } from "./flow";
import { KINDS } from "./kinds";

export const ERROR = "error";

/** A branch's own case of that name takes the port's place. */
export const hasErrorPort = (node?: GraphNode) =>
  node !== undefined && KINDS[node.kind].canFail && !exitsOf(node).includes(ERROR);

export const isErrorEdge = (edge: FlowEdge, source?: GraphNode) =>
  caseOf(edge) === ERROR && hasErrorPort(source);

/** Every way for text to leave a node, from the top down. The usual output has no case. */
export const waysOut = (node?: GraphNode): (string | undefined)[] => [
  ...(node?.kind === "branch" ? exitsOf(node) : [undefined]),
  ...(hasErrorPort(node) ? [ERROR] : []),
];
