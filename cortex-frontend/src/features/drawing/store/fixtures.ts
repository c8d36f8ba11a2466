import type { Graph } from "@/shared/api/types";
import { toFlow } from "../graph/drawing";
import { showCanvas } from "./canvasStore";

export async function showGraph(graph: Graph) {
  showCanvas(
    { id: "canvas", name: "Support", revision: 4, role: "owner", org_id: null },
    await toFlow(graph),
  );
}
