import { Panel } from "@xyflow/react";
import { Copy, CopyPlus, Trash2 } from "lucide-react";
import { memo } from "react";
import { duplicateSelection } from "@/features/drawing/editing/copies";
import { removeSelection, select, selectAll } from "@/features/drawing/editing/edits";
import { useCanvas, useViewOnly } from "@/features/drawing/store/canvasStore";
import { CommandButton } from "@/shared/commands/CommandButton";
import { useCommand } from "@/shared/commands/commands";
import { count } from "@/shared/format/format";
import { useClipboard } from "./useClipboard";

/** What can be done to the selection. The bar shows for several nodes; one has the inspector. */
export const SelectionBar = memo(function SelectionBar() {
  const selected = useCanvas(({ nodes }) => nodes.filter((node) => node.selected).length);
  const anyEdge = useCanvas(({ edges }) => edges.some((edge) => edge.selected));

  const editable = !useViewOnly();

  useClipboard(editable);
  useCommand("selectAll", selectAll);
  useCommand("deselect", () => select(null), selected > 0 || anyEdge);
  useCommand("duplicate", duplicateSelection, editable && selected > 0);
  useCommand("remove", removeSelection, editable && (selected > 0 || anyEdge));
  if (selected < 2) return null;

  return (
    <Panel position="top-left" className="floating mt-2! flex animate-appear items-center p-0.5">
      <span role="status" aria-label="Selection" className="px-2.5 font-medium tabular-nums">
        {count(selected, "node")} selected
      </span>
      <CommandButton command="duplicate" icon={CopyPlus} />
      <CommandButton command="copy" icon={Copy} />
      <CommandButton command="remove" icon={Trash2} />
    </Panel>
  );
});
