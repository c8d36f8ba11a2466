import { clsx } from "clsx";
import { TriangleAlert } from "lucide-react";
import { Link } from "wouter";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { dashboardPath } from "@/shared/navigation/paths";
import { buttonStyle } from "@/shared/ui/Button";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";
import { SidePanel } from "@/shared/ui/SidePanel";
import { refreshMemory } from "../pools/queries";
import { closeConflictPanel, useConflicts } from "./canvasConflicts";
import { ConflictCard } from "./ConflictCard";
import { WHILE_OPEN } from "./decisions";

export function ConflictPanel() {
  const canvasId = useCanvas((canvas) => canvas.id);
  const { conflicts, isFetching, error } = useConflicts();
  const [first] = conflicts;

  return (
    <SidePanel
      label="Conflicts"
      heading={
        <>
          <TriangleAlert className={first ? "text-error" : "text-muted"} /> Conflicts
          <span className="font-normal text-muted">{conflicts.length}</span>
        </>
      }
      actions={
        <Link
          href={dashboardPath({ pool: first?.a.pool_id ?? canvasId, view: "conflicts" })}
          className={clsx(buttonStyle("quiet"), "text-sm")}
        >
          Open inbox
        </Link>
      }
      onClose={closeConflictPanel}
    >
      {first && <p className="p-4 text-muted">{WHILE_OPEN}</p>}
      {error && <Failure title="Conflicts didn’t load" error={error} retry={refreshMemory} />}
      {!first &&
        !error &&
        (isFetching ? (
          <Loading />
        ) : (
          <EmptyState title="No open conflicts">
            Settled ones are in the inbox, where you can undo them.
          </EmptyState>
        ))}
      {conflicts.map((conflict) => (
        <ConflictCard key={conflict.id} conflict={conflict} />
      ))}
    </SidePanel>
  );
}
