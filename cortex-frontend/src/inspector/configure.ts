import type { NodeKind, NodeOf } from "@/api/types";
import { replaceNode } from "@/canvas/editing";

type Configurable = NodeOf<Exclude<NodeKind, "output">>;

/** A field set to undefined goes back to its default. */
export function configure<Spec extends Configurable>(spec: Spec, change: Spec["config"]) {
  replaceNode({ ...spec, config: { ...spec.config, ...change } });
}
