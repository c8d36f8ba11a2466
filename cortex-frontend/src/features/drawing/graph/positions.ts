import type { Rect, XYPosition } from "@xyflow/react";
import type { NodeKind } from "@/shared/api/types";
import { PORTS, type FlowNode } from "./flow";
import { KINDS, sizeOf } from "./kinds";

const GAP = 64;

export const rectOf = ({ position, data }: FlowNode): Rect => ({
  ...position,
  ...sizeOf(data.spec),
});

const overlap = (a: Rect, b: Rect) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Free space for a new node: after the selected or newest step, or below it for a pool. */
export function nextPosition(kind: NodeKind, nodes: FlowNode[]): XYPosition {
  const steps = nodes.filter((node) => node.type !== "memory");
  const anchor = steps.find((node) => node.selected) ?? steps.at(-1) ?? nodes.at(-1);
  if (!anchor) return { x: 0, y: 0 };

  const { size } = KINDS[kind];
  const { x, y, width, height } = rectOf(anchor);
  const spot =
    kind === "memory"
      ? { x: x + (width - size.width) / 2, y: y + height + GAP * 1.5 }
      : { x: x + width + GAP, y };
  return freeSpot({ ...spot, ...size }, nodes);
}

/** The first place, from here downwards, where something of this size covers no node. */
export function freeSpot(wanted: Rect, nodes: FlowNode[]): XYPosition {
  let { y } = wanted;
  for (const taken of nodes.map(rectOf).sort((a, b) => a.y - b.y)) {
    if (overlap({ ...wanted, y }, taken)) y = taken.y + taken.height + GAP;
  }
  return { x: wanted.x, y };
}

export function boundsOf(nodes: FlowNode[]): Rect {
  const rects = nodes.map(rectOf);
  const x = Math.min(...rects.map((rect) => rect.x));
  const y = Math.min(...rects.map((rect) => rect.y));
  return {
    x,
    y,
    width: Math.max(...rects.map((rect) => rect.x + rect.width)) - x,
    height: Math.max(...rects.map((rect) => rect.y + rect.height)) - y,
  };
}

/** The position that puts a new node's matching port where a connection was dropped. */
export function positionAtDrop(kind: NodeKind, { x, y }: XYPosition, fromPort: string): XYPosition {
  const { width, height } = KINDS[kind].size;
  if (kind === "memory") return { x: x - width / 2, y };
  if (fromPort === PORTS.pool) return { x: x - width / 2, y: y - height };
  return { x: fromPort === PORTS.input ? x - width : x, y: y - height / 2 };
}
