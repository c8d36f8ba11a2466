import { Autocomplete } from "@base-ui/react/autocomplete";
import { Popover } from "@base-ui/react/popover";
import { useReactFlow } from "@xyflow/react";
import { clsx } from "clsx";
import { Search } from "lucide-react";
import { useMemo, useState } from "react";
import {
  connectFrom,
  type Origin,
  type Placement,
} from "@/features/drawing/editing/dropConnection";
import { placeNode } from "@/features/drawing/editing/placeNode";
import { PORTS } from "@/features/drawing/graph/flow";
import { KindIcon } from "@/features/drawing/graph/KindIcon";
import { KINDS, NODE_KINDS } from "@/features/drawing/graph/kinds";
import { positionAtDrop } from "@/features/drawing/graph/positions";
import { findNode, useCanvas } from "@/features/drawing/store/canvasStore";
import type { NodeKind } from "@/shared/api/types";
import { IN_WINDOW, POPUP_STYLE } from "@/shared/ui/layers";

interface NodeSearchProps {
  placement: Placement;
  onClose: () => void;
}

export function NodeSearch({ placement: { at, above, origin }, onClose }: NodeSearchProps) {
  const { screenToFlowPosition } = useReactFlow();
  const [opener] = useState(document.activeElement as HTMLElement | null);
  const anchor = useMemo(() => ({ getBoundingClientRect: () => new DOMRect(at.x, at.y) }), [at]);
  const kinds = NODE_KINDS.filter((kind) => !origin || completes(origin, kind));

  /** The focus goes back first, so that a new node can take it on. */
  function close() {
    opener?.focus();
    onClose();
  }

  function add(kind: NodeKind) {
    close();
    const position = origin && positionAtDrop(kind, screenToFlowPosition(at), origin.port);
    const nodeId = placeNode(kind, position);
    if (origin) connectFrom(origin, nodeId);
  }

  return (
    <Popover.Root
      open
      onOpenChange={(_, { reason }) => (reason === "escape-key" ? close() : onClose())}
    >
      <Popover.Portal>
        <Popover.Positioner
          {...IN_WINDOW}
          anchor={anchor}
          side={above ? "top" : "bottom"}
          align="start"
          collisionAvoidance={{ side: "shift", align: "shift" }}
        >
          <Popover.Popup aria-label="Add a node" className={clsx(POPUP_STYLE, "w-68")}>
            <Autocomplete.Root
              open
              inline
              autoHighlight="always"
              keepHighlight
              items={kinds}
              itemToStringValue={(kind) => KINDS[kind].label}
              onOpenChange={(_, { reason }) => reason === "escape-key" && close()}
            >
              <div className="flex h-10 items-center gap-2 border-b px-3">
                <Search className="text-muted" />
                <Autocomplete.Input
                  autoFocus
                  aria-label="Search nodes"
                  placeholder="Search nodes"
                  className="min-w-0 flex-1 outline-none placeholder:text-muted"
                />
              </div>
              <Autocomplete.List aria-label="Node kinds" className="p-1 empty:hidden">
                {(kind: NodeKind) => (
                  <Autocomplete.Item
                    key={kind}
                    value={kind}
                    onClick={() => add(kind)}
                    className="option h-12"
                  >
                    <KindIcon kind={kind} />
                    <div>
                      <p className="font-medium">{KINDS[kind].label}</p>
                      <p className="text-sm text-muted">{KINDS[kind].description}</p>
                    </div>
                  </Autocomplete.Item>
                )}
              </Autocomplete.List>
              <Autocomplete.Empty>
                <p className="p-3 text-muted">No kind of node has that name.</p>
              </Autocomplete.Empty>
            </Autocomplete.Root>
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

function completes({ nodeId, port }: Origin, kind: NodeKind): boolean {
  if (port === PORTS.memory) return kind === "memory";
  if (port === PORTS.pool) return KINDS[kind].usesMemory;
  if (port === PORTS.input) return KINDS[kind].sendsMessages;
  if (port === PORTS.error) return KINDS[kind].takesMessages;
  const from = findNode(useCanvas.getState(), nodeId);
  return KINDS[kind].takesMessages || (kind === "memory" && from?.kind === "agent");
}
