import { useShallow } from "zustand/shallow";
import { toGraph } from "@/features/drawing/graph/flow";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { fieldsReaching } from "./outputSchema";

export const useFieldsReaching = (nodeId: string) =>
  useCanvas(useShallow((canvas) => fieldsReaching(toGraph(canvas), [nodeId])));
