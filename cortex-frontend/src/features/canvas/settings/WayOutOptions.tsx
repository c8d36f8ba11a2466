import { exitsOf } from "@/features/drawing/graph/cases";
import { waysOut } from "@/features/drawing/graph/errorEdges";
import type { GraphNode } from "@/shared/api/types";

/** A select's options for when an edge from this node is taken. The usual way has the value "". */
export function WayOutOptions({ from }: { from: GraphNode }) {
  const cases = exitsOf(from);
  return waysOut(from).map((way, index) => (
    <option key={index} value={way ?? ""}>
      {way === undefined
        ? "When it succeeds"
        : index < cases.length
          ? `Case ${way}`
          : "When it fails"}
    </option>
  ));
}
