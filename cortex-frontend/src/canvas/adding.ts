import type { XYPosition } from "@xyflow/react";
import { flushSync } from "react-dom";
import type { NodeKind } from "@/api/types";
import { firstOfKind, useCanvas } from "./canvasStore";
import { refuseSecondTrigger } from "./copying";
import { addNode, select } from "./editing";
import { nextPosition } from "./placing";
import { goToNode } from "./viewRequests";

/** Add a node, where there is room unless told where, and turn to it. */
export function placeNode(kind: NodeKind, position?: XYPosition): string {
  const canvas = useCanvas.getState();
  const existing = kind === "trigger" ? firstOfKind(canvas, kind)?.id : undefined;
  if (existing) {
    refuseSecondTrigger();
    select(existing);
  }
  // Drawn at once, so that it can take the focus.
  const id =
    existing ?? flushSync(() => addNode(kind, position ?? nextPosition(kind, canvas.nodes)));
  goToNode(id);
  return id;
}
