import { Link } from "wouter";
import type { Pool } from "@/api/types";
import { canvasPath } from "@/canvas/requests";
import { useAddress } from "@/shell/address";
import { isViewer } from "@/teams/roles";
import { Button, buttonStyle } from "@/ui/Button";
import { EmptyState } from "@/ui/Placeholders";
import { isFiltered, NO_FILTERS } from "./filters";
import type { PoolTask } from "./PoolDialogs";

export function NoMemories({ pool, onTask }: { pool: Pool; onTask: (task: PoolTask) => void }) {
  const { params, change } = useAddress();

  if (isFiltered(params)) {
    return (
      <EmptyState
        title="No matches"
        action={<Button onClick={() => change(NO_FILTERS)}>Clear filters</Button>}
      >
        Nothing in {params.private ? "this agent’s private memory" : pool.name} passes these
        filters.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      title="Nothing to recall yet"
      action={
        !isViewer(pool) && (
          <>
            {pool.kind === "canvas" && (
              <Link href={canvasPath(pool.id)} className={buttonStyle("secondary")}>
                Run the canvas
              </Link>
            )}
            {!params.private && <Button onClick={() => onTask("import")}>Import a file</Button>}
          </>
        )
      }
    >
      {pool.kind === "canvas"
        ? "Agents save facts here as they work."
        : "Choose this pool on a canvas’s memory node, and its agents will save facts here."}
    </EmptyState>
  );
}
