import { Info } from "lucide-react";
import { useShallow } from "zustand/react/shallow";
import { configure } from "@/features/drawing/editing/edits";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import type { GraphNode } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { focusAround } from "@/shared/ui/focus";

/** A node's settings that do nothing. Many have no field here, so each can be removed. */
export function IdleSettings({ spec }: { spec: GraphNode }) {
  const idle = useCanvas(
    useShallow(({ idleSettings }) => idleSettings.filter(({ node_id }) => node_id === spec.id)),
  );
  if (idle.length === 0) return null;
  return (
    <ul aria-label="Settings that do nothing" className="grid gap-2 px-4 py-3 text-muted">
      {idle.map(({ message, config_key: key }, index) => (
        <li key={index} className="flex items-start gap-2">
          <Info className="mt-0.5" />
          <p className="min-w-0 flex-1">{message}</p>
          {key && spec.kind !== "output" && (
            <Button
              aria-label={`Remove ${key}`}
              className="h-7! text-sm"
              onClick={({ currentTarget }) => {
                focusAround(currentTarget);
                configure(spec, { [key]: undefined });
              }}
            >
              Remove
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}
