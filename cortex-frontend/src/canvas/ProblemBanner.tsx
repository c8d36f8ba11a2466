import { X } from "lucide-react";
import { IconButton } from "@/ui/Button";
import { Notice } from "@/ui/Notice";
import { useCanvas } from "./canvasStore";

export function ProblemBanner() {
  const problems = useCanvas((canvas) => canvas.problems);
  if (problems.length === 0) return null;

  return (
    <Notice
      tone="error"
      className="rounded-none! border-b px-4"
      actions={
        <IconButton label="Dismiss" onClick={() => useCanvas.setState({ problems: [] })}>
          <X />
        </IconButton>
      }
    >
      <p className="font-semibold">The run didn’t start. Fix this and run again:</p>
      <ul className="max-h-24 overflow-y-auto">
        {problems.map(({ message }, index) => (
          <li key={index}>{message}</li>
        ))}
      </ul>
    </Notice>
  );
}
