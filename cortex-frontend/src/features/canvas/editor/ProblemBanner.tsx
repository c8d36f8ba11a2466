import { CircleAlert, X } from "lucide-react";
import { select } from "@/features/drawing/editing/edits";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { goToNode } from "@/features/drawing/store/viewRequests";
import type { Problem } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { IconButton } from "@/shared/ui/Button";
import { Menu, MenuItem } from "@/shared/ui/Menu";
import { Notice } from "@/shared/ui/Notice";

/** Why Run was refused. It follows the graph, and goes once all is fixed. */
export function ProblemBanner() {
  const problems = useCanvas((canvas) => canvas.problems);
  const refused = useCanvas((canvas) => canvas.refused);
  if (!refused || problems.length === 0) return null;

  return (
    <Notice
      tone="error"
      className="rounded-none! border-b px-4"
      actions={
        <IconButton label="Dismiss" onClick={() => useCanvas.setState({ refused: false })}>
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

/** Leads to the marked nodes, which on a large canvas may be out of sight. */
export function ProblemMenu() {
  const problems = useCanvas((canvas) => canvas.problems);
  if (problems.length === 0) return null;

  function visit({ node_ids: [id] }: Problem) {
    if (!id) return;
    select(id);
    goToNode(id);
  }

  return (
    <Menu
      worded
      label="Problems"
      align="end"
      width={360}
      trigger={
        <>
          <CircleAlert className="size-3.5 text-error" /> {count(problems.length, "problem")}
        </>
      }
    >
      <div className="max-h-80 overflow-y-auto">
        {problems.map((problem, index) => (
          <MenuItem key={index} className="py-1.5" onClick={() => visit(problem)}>
            {problem.message}
          </MenuItem>
        ))}
      </div>
    </Menu>
  );
}
