import { clsx } from "clsx";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { useId, useState, type KeyboardEvent } from "react";
import type { Memory, Network } from "@/shared/api/types";
import { IconButton } from "@/shared/ui/Button";
import { Provenance } from "../facts/MemoryList";
import type { Selection } from "../list/selection";
import { fitToView, nextToward, placeLabels, type Point, type Size } from "./geometry";
import { useForces } from "./useForces";
import { useViewport } from "./useViewport";

type Dot = Memory & Point;

const ZOOM_STEP = 1.4;
const CARD_WIDTH = 280;
const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

interface MemoryGraphProps {
  network: Network;
  openId?: string;
  selection: Selection;
  onOpen: (id: string) => void;
}

/** Zooming spreads the dots and leaves their size, so more labels find room as the reader goes in. */
export function MemoryGraph({ network, openId, selection, onOpen }: MemoryGraphProps) {
  const hintId = useId();
  const [svg, setSvg] = useState<SVGSVGElement | null>(null);
  const [pointedId, setPointedId] = useState<string>();
  const [focusedId, setFocusedId] = useState<string>();
  const viewport = useViewport(svg);
  const places = useForces(network);

  const fit = fitToView([...places.values()], viewport.size);
  const dots = network.memories.flatMap((memory): Dot[] => {
    const place = places.get(memory.id);
    return place ? [{ ...memory, ...viewport.project(fit(place)) }] : [];
  });
  const byId = new Map(dots.map((dot) => [dot.id, dot]));
  const pointed = byId.get(pointedId ?? "");
  const tabStop = byId.get(focusedId ?? openId ?? "") ?? dots[0];

  const centreId = (pointed ?? byId.get(openId ?? ""))?.id;
  const touching = network.links.filter(
    ({ source, target }) => source === centreId || target === centreId,
  );
  const near = new Set([centreId, ...touching.flatMap(({ source, target }) => [source, target])]);
  const rank = ({ id, disputed }: Dot) => (id === openId ? 2 : Number(disputed));
  const labels = placeLabels(
    dots.toSorted((a, b) => rank(b) - rank(a)).map((dot) => ({ ...dot, urgent: rank(dot) > 0 })),
    viewport.size,
  );

  const toggle = (dot: Dot) => selection.set([dot], !selection.has(dot));

  function onKeyDown(event: KeyboardEvent, dot: Dot) {
    const way = ARROWS[event.key];
    const next = way && nextToward(dots, dot, way);
    if (next) svg?.querySelector<SVGElement>(`[data-id="${next.id}"]`)?.focus();
    else if (event.key === "Enter") onOpen(dot.id);
    else if (event.key === " ") toggle(dot);
    else if (!way) return;
    event.preventDefault();
  }

  return (
    <div className="relative min-h-0 flex-1 overflow-hidden bg-canvas max-sm:min-h-80">
      <svg
        ref={setSvg}
        role="group"
        aria-label="Memory network"
        aria-describedby={hintId}
        className="absolute size-full cursor-grab select-none active:cursor-grabbing"
      >
        {network.links.map((link) => {
          const [from, to] = [byId.get(link.source), byId.get(link.target)];
          if (!from || !to) return null;
          const lit = touching.includes(link);
          return (
            <line
              key={link.source + link.target}
              x1={from.x}
              y1={from.y}
              x2={to.x}
              y2={to.y}
              strokeWidth={link.conflict_id ? 2.5 : lit ? 1.5 : 1}
              strokeOpacity={link.conflict_id || lit ? 1 : link.similarity * (centreId ? 0.3 : 0.6)}
              className={link.conflict_id ? "stroke-error" : lit ? "stroke-memory" : "stroke-edge"}
            />
          );
        })}
        {dots.map((dot) => (
          <g
            key={dot.id}
            data-id={dot.id}
            role="button"
            tabIndex={dot === tabStop ? 0 : -1}
            aria-label={dot.disputed ? `Disputed: ${dot.text}` : dot.text}
            aria-pressed={selection.has(dot)}
            transform={`translate(${dot.x} ${dot.y})`}
            className="group cursor-pointer outline-none"
            onClick={({ shiftKey, metaKey, ctrlKey }) =>
              shiftKey || metaKey || ctrlKey ? toggle(dot) : onOpen(dot.id)
            }
            onKeyDown={(event) => onKeyDown(event, dot)}
            onPointerEnter={() => setPointedId(dot.id)}
            onPointerLeave={() => setPointedId(undefined)}
            onFocus={() => {
              setFocusedId(dot.id);
              setPointedId(dot.id);
              viewport.reveal(dot);
            }}
            onBlur={() => setPointedId(undefined)}
          >
            <circle
              r={11}
              strokeWidth={2}
              className={clsx(
                "group-focus-visible:stroke-text",
                dot.id === openId ? "fill-memory/25" : "fill-transparent",
              )}
            />
            {(selection.has(dot) || dot.id === openId) && (
              <circle
                r={8}
                strokeWidth={1.5}
                className={clsx("fill-none", selection.has(dot) ? "stroke-text" : "stroke-memory")}
              />
            )}
            <circle
              r={dot.disputed ? 6 : 5}
              strokeWidth={1.5}
              opacity={centreId && !near.has(dot.id) && !dot.disputed ? 0.55 : 1}
              className={clsx("stroke-canvas", fillOf(dot))}
            />
          </g>
        ))}
        <g
          aria-hidden
          className="pointer-events-none stroke-canvas stroke-3 text-xs [paint-order:stroke] [stroke-linejoin:round]"
        >
          {labels.map(({ id, text, x, y, flipped }) => (
            <text
              key={id}
              x={x}
              y={y}
              dy="0.35em"
              textAnchor={flipped ? "end" : "start"}
              className={
                byId.get(id)?.disputed ? "fill-error" : near.has(id) ? "fill-text" : "fill-muted"
              }
            >
              {text}
            </text>
          ))}
        </g>
      </svg>
      {pointed && <Card dot={pointed} size={viewport.size} />}
      <Legend hintId={hintId} />
      <div className="floating absolute bottom-4 left-4 flex p-1">
        <IconButton repeatable label="Zoom out" onClick={() => viewport.zoomBy(1 / ZOOM_STEP)}>
          <ZoomOut />
        </IconButton>
        <IconButton repeatable label="Zoom in" onClick={() => viewport.zoomBy(ZOOM_STEP)}>
          <ZoomIn />
        </IconButton>
        <IconButton label="Fit to view" onClick={viewport.reset}>
          <Maximize />
        </IconButton>
      </div>
    </div>
  );
}

function fillOf({ status, disputed }: Memory) {
  if (status !== "active") return "fill-edge";
  return disputed ? "fill-error" : "fill-memory";
}

function Card({ dot, size }: { dot: Dot; size: Size }) {
  const left = Math.max(8, Math.min(dot.x - CARD_WIDTH / 2, size.width - CARD_WIDTH - 8));
  const place =
    dot.y > size.height / 2 ? { bottom: size.height - dot.y + 16 } : { top: dot.y + 16 };
  return (
    <div
      inert
      style={{ left, width: CARD_WIDTH, ...place }}
      className="floating absolute z-10 px-3 py-2"
    >
      <p className="mb-0.5 line-clamp-5">{dot.text}</p>
      <Provenance memory={dot} />
    </div>
  );
}

function Legend({ hintId }: { hintId: string }) {
  return (
    <div className="pointer-events-none absolute top-2 left-4 flex items-center gap-4 rounded-lg bg-canvas/90 px-2 py-1 text-xs text-muted *:flex *:items-center *:gap-1.5">
      <span>
        <span className="size-2 rounded-full bg-memory" /> Memory
      </span>
      <span>
        <span className="h-px w-4 bg-edge" /> Similar
      </span>
      <span>
        <span className="h-0.5 w-4 bg-error" /> Conflict
      </span>
      <span id={hintId} className="max-sm:sr-only">
        Arrow keys move, Enter opens, Space or Shift-click selects
      </span>
    </div>
  );
}
