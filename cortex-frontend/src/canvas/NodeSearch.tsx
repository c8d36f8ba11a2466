import { useReactFlow, type XYPosition } from "@xyflow/react";
import { Search } from "lucide-react";
import { useId, useLayoutEffect, useRef, useState, type KeyboardEvent } from "react";
import type { NodeKind } from "@/api/types";
import { placeNode } from "./adding";
import { findNode, useCanvas } from "./canvasStore";
import { connectFrom, type Origin } from "./dropConnection";
import { PORTS } from "./flow";
import { KINDS, NODE_KINDS } from "./kinds";
import { KindIcon } from "./KindIcon";
import { positionAtDrop } from "./placing";

const MENU_WIDTH = 272;
export const MENU_HEIGHT = 436;
const ARROW_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export interface Placement {
  /** Where the search opens, on screen. */
  at: XYPosition;
  /** Set when a dropped connection opened it. The new node completes that connection. */
  origin?: Origin;
}

interface NodeSearchProps {
  placement: Placement;
  onClose: () => void;
}

export function NodeSearch({ placement: { at, origin }, onClose }: NodeSearchProps) {
  const id = useId();
  const popover = useRef<HTMLDivElement>(null);
  const { screenToFlowPosition } = useReactFlow();
  const [query, setQuery] = useState("");
  const [cursor, setCursor] = useState(0);

  const kinds = NODE_KINDS.filter(
    (kind) =>
      (!origin || completes(origin, kind)) &&
      KINDS[kind].label.toLowerCase().includes(query.trim().toLowerCase()),
  );
  const active = kinds.at(cursor % kinds.length);

  useLayoutEffect(() => {
    popover.current?.togglePopover(true);
    popover.current?.querySelector("input")?.focus();
  }, []);

  function add(kind: NodeKind) {
    popover.current?.hidePopover();
    const position = origin && positionAtDrop(kind, screenToFlowPosition(at), origin.port);
    const nodeId = placeNode(kind, position);
    if (origin) connectFrom(origin, nodeId);
  }

  function onKeyDown(event: KeyboardEvent) {
    const step = ARROW_STEPS[event.key];
    if (step) setCursor(cursor + step);
    else if (event.key === "Enter" && active) add(active);
    else return;
    event.preventDefault();
  }

  return (
    <div
      ref={popover}
      popover="auto"
      onToggle={({ newState }) => newState === "closed" && onClose()}
      style={{
        width: MENU_WIDTH,
        maxHeight: Math.min(MENU_HEIGHT, innerHeight),
        left: Math.min(at.x, innerWidth - MENU_WIDTH),
        top: Math.max(0, Math.min(at.y, innerHeight - MENU_HEIGHT)),
      }}
      className="floating animate-appear"
    >
      <div className="flex h-10 items-center gap-2 border-b px-3">
        <Search className="text-muted" />
        <input
          role="combobox"
          aria-label="Search nodes"
          aria-expanded
          aria-controls={id}
          aria-activedescendant={active && `${id}-${active}`}
          placeholder="Search nodes"
          value={query}
          onChange={(event) => {
            setQuery(event.target.value);
            setCursor(0);
          }}
          onKeyDown={onKeyDown}
          className="min-w-0 flex-1 outline-none placeholder:text-muted"
        />
      </div>
      <ul id={id} role="listbox" aria-label="Node kinds" className="p-1 empty:hidden">
        {kinds.map((kind, index) => (
          <li
            key={kind}
            id={`${id}-${kind}`}
            role="option"
            aria-selected={kind === active}
            onPointerMove={() => setCursor(index)}
            onClick={() => add(kind)}
            className="flex h-12 cursor-pointer items-center gap-3 rounded-lg px-2 aria-selected:bg-wash"
          >
            <KindIcon kind={kind} />
            <div>
              <p className="font-medium">{KINDS[kind].label}</p>
              <p className="text-sm text-muted">{KINDS[kind].description}</p>
            </div>
          </li>
        ))}
      </ul>
      {!active && <p className="p-3 text-muted">No kind of node has that name.</p>}
    </div>
  );
}

function completes({ nodeId, port }: Origin, kind: NodeKind): boolean {
  if (port === PORTS.memory) return kind === "memory";
  if (port === PORTS.pool) return KINDS[kind].usesMemory;
  if (port === PORTS.input) return KINDS[kind].sendsMessages;
  const from = findNode(useCanvas.getState(), nodeId);
  return KINDS[kind].takesMessages || (kind === "memory" && from?.kind === "agent");
}
