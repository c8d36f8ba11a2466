import { Position } from "@xyflow/react";
import { clsx } from "clsx";
import type { Flow } from "@/features/drawing/graph/flow";
import { nameOf } from "@/features/drawing/graph/kinds";
import { boundsOf, rectOf } from "@/features/drawing/graph/positions";
import { messagePath, routeToPool } from "../edges/geometry";

const MARGIN = 24;
const SMALLEST = { width: 900, height: 300 };
const NAME_CHARS = 13;

interface SketchProps {
  flow: Flow;
  /** Without one it is a decoration, too small to carry the nodes' names. */
  label?: string;
  className?: string;
}

/** A small picture of a graph. */
export function Sketch({ flow: { nodes, edges }, label, className }: SketchProps) {
  const rects = new Map(nodes.map((node) => [node.id, rectOf(node)]));
  const box = nodes.length > 0 ? boundsOf(nodes) : { x: 0, y: 0, ...SMALLEST };
  const width = Math.max(box.width, SMALLEST.width) + 2 * MARGIN;
  const height = Math.max(box.height, SMALLEST.height) + 2 * MARGIN;
  const corner = [box.x + (box.width - width) / 2, box.y + (box.height - height) / 2];

  return (
    <svg
      role="img"
      aria-label={label}
      aria-hidden={!label}
      viewBox={[...corner, width, height].join(" ")}
      className={clsx("w-full **:[vector-effect:non-scaling-stroke]", className)}
    >
      {edges.map(({ id, type, source, target }) => {
        const [from, to] = [rects.get(source), rects.get(target)];
        if (!from || !to) return null;
        if (type === "memory") {
          const { path } = routeToPool(from, to);
          return (
            <path key={id} d={path} strokeDasharray="3 3" className="fill-none stroke-memory" />
          );
        }
        const { path } = messagePath({
          sourceX: from.x + from.width,
          sourceY: from.y + from.height / 2,
          sourcePosition: Position.Right,
          targetX: to.x,
          targetY: to.y + to.height / 2,
          targetPosition: Position.Left,
        });
        return <path key={id} d={path} className="fill-none stroke-edge" />;
      })}
      {nodes.map((node) => {
        const rect = rectOf(node);
        const name = [...nameOf(node.data.spec)];
        const pool = node.type === "memory";
        return (
          <g key={node.id}>
            <rect
              {...rect}
              rx={20}
              className={clsx("fill-card", pool ? "stroke-memory" : "stroke-edge")}
            />
            {label && (
              <text
                x={rect.x + rect.width / 2}
                y={rect.y + rect.height / 2}
                textAnchor="middle"
                dominantBaseline="central"
                className="fill-text text-[26px] font-medium"
              >
                {name.length > NAME_CHARS
                  ? `${name.slice(0, NAME_CHARS - 1).join("")}…`
                  : name.join("")}
              </text>
            )}
          </g>
        );
      })}
    </svg>
  );
}
