/** What a node's settings say about its failure. */
import type { GraphNode, NodeKind, NodeOf } from "@/shared/api/types";
import { KINDS } from "./kinds";

export type Fallible = NodeOf<Exclude<NodeKind, "trigger" | "output" | "memory">>;

/** What a `retry` means where it leaves a field out. */
export const USUAL_RETRY = { times: 2, seconds: 1 };

export const isFallible = (node: GraphNode): node is Fallible => KINDS[node.kind].canFail;

/** Another attempt at a text or an approval would come out the same. */
export const canRetry = ({ kind }: Fallible) => kind !== "text" && kind !== "approval";

/** How many further attempts it has been given, if that is set. */
export const retriesOf = (node: Fallible) =>
  canRetry(node) && node.config?.retry ? (node.config.retry.times ?? USUAL_RETRY.times) : undefined;
