import type { XYPosition } from "@xyflow/react";
import { flushSync } from "react-dom";
import type { NodeKind } from "@/shared/api/types";
import { nextPosition } from "../graph/positions";
import { firstOfKind, useCanvas } from "../store/canvasStore";
import { goToNode } from "../store/viewRequests";
import { refuseSecondTrigger } from "./copies";
import { addNode, select } from "./edits";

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
