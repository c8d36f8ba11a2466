/** Copy, cut and paste, through the system's clipboard so that they work between tabs. */
import { useReactFlow, useStoreApi, type XYPosition } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { insertCopies, selectedGraph } from "@/features/drawing/editing/copies";
import { removeSelection } from "@/features/drawing/editing/edits";
import { withPositions } from "@/features/drawing/graph/drawing";
import { checkGraph } from "@/features/drawing/saving/queries";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { ApiError } from "@/shared/api/client";
import { isTyping, useCommand } from "@/shared/commands/commands";
import { count } from "@/shared/format/format";
import { isInLayer } from "@/shared/ui/layers";
import { toast, toastFailure } from "@/shared/ui/toasts";
import { parseCanvasFile } from "../actions/canvasFile";

const NOTHING_TO_PASTE = "Nothing to paste here";

export function useClipboard(editable: boolean) {
  const { screenToFlowPosition } = useReactFlow();
  const flow = useStoreApi();
  const pointer = useRef<XYPosition>(undefined);
  const anySelected = useCanvas(({ nodes }) => nodes.some((node) => node.selected));

  /** Under the pointer if that is over the canvas, or else in the middle. */
  function target() {
    const { domNode } = flow.getState();
    const { x, y, width, height } = domNode?.getBoundingClientRect() ?? new DOMRect();
    const pointed = domNode?.matches(":hover") ? pointer.current : undefined;
    return screenToFlowPosition(pointed ?? { x: x + width / 2, y: y + height / 2 });
  }

  // Clipboard events need no permission and, unlike navigator.clipboard, work without TLS.
  const onClipboard = useEffectEvent((event: ClipboardEvent) => {
    const { type, clipboardData } = event;
    const focused = document.activeElement ?? document.body;
    if (!clipboardData || isTyping(focused) || isInLayer(focused)) return;
    if (!editable && type !== "copy") return;
    if (type === "paste") {
      // Files are for the trigger's drop zone.
      if (clipboardData.files.length === 0) void paste(clipboardData.getData("text"), target());
    } else if (anySelected && !getSelection()?.toString()) {
      event.preventDefault();
      void copy(type === "cut", (text) => clipboardData.setData("text/plain", text));
    }
  });

  useEffect(() => {
    const listening = new AbortController();
    for (const type of ["copy", "cut", "paste"] as const)
      document.addEventListener(type, (event) => onClipboard(event), listening);
    const track = ({ clientX: x, clientY: y }: PointerEvent) => (pointer.current = { x, y });
    document.addEventListener("pointermove", track, listening);
    return () => listening.abort();
  }, []);

  const write = (text: string) => navigator.clipboard.writeText(text);
  const readAndPaste = async () => paste(await navigator.clipboard.readText(), target());
  useCommand("copy", () => copy(false, write).catch(explainRefusal), anySelected);
  useCommand("cut", () => copy(true, write).catch(explainRefusal), editable && anySelected);
  useCommand("paste", () => readAndPaste().catch(explainRefusal), editable);
}

const explainRefusal = () =>
  toast({ tone: "info", title: "The browser keeps its clipboard", detail: "Use the shortcut." });

async function copy(cut: boolean, write: (text: string) => unknown) {
  const graph = selectedGraph();
  await write(JSON.stringify(graph, null, 2));
  if (cut) removeSelection();
  const title = `${cut ? "Cut" : "Copied"} ${count(graph?.nodes?.length ?? 0, "node")}`;
  toast({ key: "clipboard", tone: "info", title, detail: "Paste on this canvas or another." });
}

async function paste(text: string, centre: XYPosition) {
  const { id } = useCanvas.getState();
  try {
    const { graph } = parseCanvasFile(text, "Clipboard");
    if (!graph.nodes?.length) throw new Error("No nodes.");
    // The server knows the format, and a node that it refuses would block every later save.
    await checkGraph(id, graph);
    const laidOut = await withPositions(graph);
    if (useCanvas.getState().id === id) insertCopies(laidOut, centre);
  } catch (error) {
    if (error instanceof ApiError) toastFailure("These nodes weren’t pasted")(error);
    else
      toast({ tone: "info", title: NOTHING_TO_PASTE, detail: "Copy nodes from a canvas first." });
  }
}
