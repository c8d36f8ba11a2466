import { configure } from "@/features/drawing/editing/edits";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { ModelPicker } from "@/features/provider/ModelPicker";
import type { NodeOf } from "@/shared/api/types";

export function NodeModel({ spec }: { spec: NodeOf<"agent" | "branch" | "loop"> }) {
  const orgId = useCanvas((canvas) => canvas.orgId);
  return (
    <ModelPicker
      orgId={orgId}
      value={spec.config ?? {}}
      onChange={(change) => configure(spec, change)}
    />
  );
}
