import { ClipboardCheck } from "lucide-react";
import { useLocation } from "wouter";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { useCommand } from "@/shared/commands/commands";
import { evaluationsPath } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";

export function EvaluationsLink() {
  const [, navigate] = useLocation();
  const href = useCanvas((canvas) => evaluationsPath(canvas.id));
  useCommand("evaluations", () => navigate(href));
  return (
    <ButtonLink variant="quiet" href={href} title="Evaluations: score this canvas on sets of cases">
      <ClipboardCheck /> <span className="@max-sm:sr-only">Evaluations</span>
    </ButtonLink>
  );
}
