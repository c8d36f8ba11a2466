import { useMutation } from "@tanstack/react-query";
import { CopyPlus, Eye } from "lucide-react";
import { useLocation } from "wouter";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { canvasPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { toastFailure } from "@/shared/ui/toasts";
import { duplicateCanvas } from "../actions/canvasActions";

/** What a viewer has in place of the controls that run a canvas. */
export function ViewOnly() {
  const [, navigate] = useLocation();
  const copy = useMutation({
    mutationFn: () => duplicateCanvas(useCanvas.getState().id),
    onSuccess: ({ id }) => navigate(canvasPath(id)),
    onError: toastFailure("No copy was made"),
  });
  return (
    <>
      <span
        role="status"
        className="flex h-6.5 items-center gap-1.5 rounded-full bg-wash px-2.5 text-sm font-medium"
      >
        <Eye className="size-3.5" /> View only
      </span>
      <Button
        title="A copy of the drawing, without its memories"
        busy={copy.isPending}
        onClick={() => copy.mutate()}
      >
        {!copy.isPending && <CopyPlus className="size-3.5" />} Make a personal copy
      </Button>
    </>
  );
}
