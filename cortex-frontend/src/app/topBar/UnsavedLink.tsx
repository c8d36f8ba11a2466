import { CircleAlert } from "lucide-react";
import { useLocation } from "wouter";
import { isStuck, useCanvas } from "@/features/drawing/store/canvasStore";
import { canvasPath } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";

/** Changes that failed to save wait in this tab. Away from their canvas, this leads back to them. */
export function UnsavedLink() {
  const [path] = useLocation();
  const href = useCanvas((canvas) => isStuck(canvas) && canvasPath(canvas.id));
  if (!href || href === path) return null;
  return (
    <ButtonLink variant="danger" href={href}>
      <CircleAlert /> Canvas not saved
    </ButtonLink>
  );
}
