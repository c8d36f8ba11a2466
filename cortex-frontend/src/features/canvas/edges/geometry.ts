import {
  getBezierPath,
  getSmoothStepPath,
  Position,
  useInternalNode,
  type GetBezierPathParams,
  type Rect,
} from "@xyflow/react";

const CORNER = 32;
const CLEARANCE = 24;
const ARCH = 160;

export interface Route {
  path: string;
  labelX: number;
  labelY: number;
  endX: number;
  endY: number;
}

export function useRect(nodeId: string): Rect {
  const node = useInternalNode(nodeId);
  return {
    x: 0,
    y: 0,
    ...node?.internals.positionAbsolute,
    width: node?.width ?? 0,
    height: node?.height ?? 0,
  };
}

/**
 * A curve from port to port. One that doubles back runs between the two rows, or along a single row
 * arches over the cards between.
 */
export function messagePath(ends: GetBezierPathParams): Omit<Route, "endX" | "endY"> {
  const { sourceX, sourceY, targetX, targetY } = ends;
  if (targetX > sourceX - CORNER || Math.abs(targetY - sourceY) > ARCH) {
    const [path, labelX, labelY] =
      targetX > sourceX - CORNER
        ? getBezierPath(ends)
        : getSmoothStepPath({ ...ends, offset: CLEARANCE, borderRadius: CORNER / 2 });
    return { path, labelX, labelY };
  }
  const top = Math.min(sourceY, targetY) - ARCH * 0.55;
  const bend = 2 * CORNER;
  const path = [
    `M${sourceX} ${sourceY}`,
    `C${sourceX + bend} ${sourceY} ${sourceX + bend} ${top} ${sourceX} ${top}`,
    `H${targetX}`,
    `C${targetX - bend} ${top} ${targetX - bend} ${targetY} ${targetX} ${targetY}`,
  ].join("");
  return { path, labelX: (sourceX + targetX) / 2, labelY: top };
}

const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));

/**
 * From an agent to the nearest side of the pool, so that several agents fan in and none has to
 * reach around it. `shift` moves the route sideways, to run beside another.
 */
export function routeToPool(agent: Rect, pool: Rect, shift = 0): Route {
  const poolBottom = pool.y + pool.height;
  const below = agent.y > poolBottom + CLEARANCE;
  const sourceX = agent.x + agent.width / 2 + shift;
  const sourceY = below ? agent.y : agent.y + agent.height;
  const middle = pool.x + pool.width / 2;

  let end;
  if (below || sourceY < pool.y - CLEARANCE) {
    end = {
      targetX: clamp(
        middle + (sourceX - middle) * 0.4 + shift * 0.6,
        pool.x + CORNER,
        pool.x + pool.width - CORNER,
      ),
      targetY: below ? poolBottom : pool.y,
      targetPosition: below ? Position.Bottom : Position.Top,
    };
  } else {
    const onLeft = sourceX < middle;
    end = {
      targetX: onLeft ? pool.x : pool.x + pool.width,
      targetY: clamp(
        sourceY + 2 * CORNER + (onLeft ? -shift : shift),
        pool.y + CORNER,
        poolBottom - CORNER,
      ),
      targetPosition: onLeft ? Position.Left : Position.Right,
    };
  }

  const sourcePosition = below ? Position.Top : Position.Bottom;
  const [path, labelX, labelY] = getBezierPath({ sourceX, sourceY, sourcePosition, ...end });
  return { path, labelX, labelY, endX: end.targetX, endY: end.targetY };
}
