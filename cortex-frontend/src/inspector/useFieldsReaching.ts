import { useShallow } from "zustand/shallow";
import { useCanvas } from "@/canvas/canvasStore";
import { toGraph } from "@/canvas/flow";
import { fieldsReaching } from "./outputSchema";

export const useFieldsReaching = (nodeId: string) =>
  useCanvas(useShallow((canvas) => fieldsReaching(toGraph(canvas), [nodeId])));
