import { useMutation } from "@tanstack/react-query";
import { Columns2 } from "lucide-react";
import { useLocation } from "wouter";
import { saveFirst } from "@/features/drawing/saving/saveFirst";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { withProvider } from "@/features/provider/withProvider";
import { problemsIn } from "@/features/runs/live/canvasRuns";
import { api, unwrap } from "@/shared/api/client";
import { tooltipOf, useCommand } from "@/shared/commands/commands";
import { comparisonPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { toastFailure } from "@/shared/ui/toasts";

export function CompareButton() {
  const [, navigate] = useLocation();
  const canvasId = useCanvas((canvas) => canvas.id);
  const start = useMutation({
    async mutationFn() {
      await saveFirst();
      return unwrap(api.POST("/api/comparisons", { body: { canvas_id: canvasId } }));
    },
  });

  function compare() {
    if (start.isPending) return;
    // Handlers given here are dropped if the canvas has been left meanwhile.
    start.mutate(undefined, {
      onSuccess: ({ id }) => navigate(comparisonPath(id)),
      onError(error) {
        const problems = problemsIn(error);
        if (problems.length > 0) useCanvas.setState({ problems });
        else toastFailure("The comparison didn’t start")(error);
      },
    });
  }

  const request = () => void withProvider(compare);
  useCommand("compare", request);
  return (
    <Button
      title={tooltipOf("compare")}
      busy={start.isPending}
      onClick={request}
      className="max-sm:px-2"
    >
      {!start.isPending && <Columns2 />} <span className="max-sm:sr-only">Compare</span>
    </Button>
  );
}
