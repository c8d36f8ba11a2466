import type { FinalConnectionState, XYPosition } from "@xyflow/react";
import { caseAtPort } from "../graph/cases";
import { ERROR } from "../graph/errorEdges";
import { PORTS } from "../graph/flow";
import { findNode, useCanvas } from "../store/canvasStore";
import { connect, refuseConnection } from "./edits";

/** The port that a connection was dragged from. */
export interface Origin {
  nodeId: string;
  port: string;
}

export interface Placement {
  /** Where the search opens, on screen. */
  at: XYPosition;
  /** It opens above that point, rather than below. */
  above?: boolean;
  /** Set when a dropped connection opened it. The new node completes that connection. */
  origin?: Origin;
}

/**
 * Finish a dragged connection, which may end anywhere on a card. If it ends on empty canvas,
 * returns where to open the node search.
 */
export function dropConnection(
  event: MouseEvent | TouchEvent,
  { fromHandle, toNode }: FinalConnectionState,
): Placement | undefined {
  const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
  if (!pointer || !fromHandle?.id) return;

  const origin = { nodeId: fromHandle.nodeId, port: fromHandle.id };
  const at = { x: pointer.clientX, y: pointer.clientY };
  const under = document.elementFromPoint(at.x, at.y);
  const nodeId = under?.closest<HTMLElement>(".react-flow__node")?.dataset.id ?? toNode?.id;

  if (!nodeId) return under?.closest(".react-flow__pane") ? { at, origin } : undefined;
  // Dropping on the card it came from cancels without an error.
  if (nodeId !== origin.nodeId) connectFrom(origin, nodeId);
}

export function connectFrom({ nodeId, port }: Origin, otherId: string) {
  if (port === PORTS.memory && findNode(useCanvas.getState(), otherId)?.kind !== "memory") {
    refuseConnection("The teal port leads to a memory pool. Text leaves by the port on the right.");
  } else if (port === PORTS.input) {
    connect(otherId, nodeId);
  } else if (port === PORTS.error) {
    connect(nodeId, otherId, ERROR);
  } else {
    connect(nodeId, otherId, caseAtPort(findNode(useCanvas.getState(), nodeId), port));
  }
}
