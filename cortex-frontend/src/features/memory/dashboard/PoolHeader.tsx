import { useQuery } from "@tanstack/react-query";
import { Ellipsis, Eraser, Pencil, Plus, Trash2, Upload, UserX } from "lucide-react";
import { Link } from "wouter";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import type { Pool } from "@/shared/api/types";
import { count, countHoldings } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { canvasPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Menu, MenuItem } from "@/shared/ui/Menu";
import { ExportMenu } from "../importExport/ExportMenu";
import { poolFacets } from "../pools/queries";
import { HealthMenu } from "./HealthMenu";
import type { PoolTask } from "./PoolDialogs";

interface PoolHeaderProps {
  pool: Pool;
  onTask: (task: PoolTask) => void;
}

export function PoolHeader({ pool, onTask }: PoolHeaderProps) {
  const agent = useAddress().params.private;
  const agents = useQuery(poolFacets(pool.id)).data?.private;
  const agentName = agents?.find(({ value }) => value === agent)?.label ?? agent;

  return (
    <div className="flex shrink-0 flex-wrap items-center gap-x-4 gap-y-2 pt-4 pr-4 pb-1 pl-6">
      <div className="min-w-0 flex-1 basis-48">
        <h1 className="truncate text-xl font-semibold tracking-tight">
          {agent ? `${agentName}’s private memory` : pool.name}
        </h1>
        <p className="text-muted tabular-nums">
          {agent ? "Only this agent recalls it" : countHoldings(pool)} ·{" "}
          {pool.kind === "named" ? (
            "Named pool"
          ) : (
            <Link href={canvasPath(pool.id)} className="text-link">
              Open its canvas
            </Link>
          )}
          {pool.learning_pending > 0 &&
            ` · Learning, ${pool.learning_pending.toLocaleString()} to go`}
          {pool.checks_pending > 0 && ` · ${count(pool.checks_pending, "conflict check")} pending`}
        </p>
      </div>
      <div className="flex flex-wrap items-center gap-2 max-sm:gap-1">
        <HealthMenu poolId={pool.id} agent={agent} />
        {!agent && (
          <>
            <UnlessViewer of={pool}>
              <Button title="Import" onClick={() => onTask("import")}>
                <Upload className="size-3.5" /> <span className="@max-3xl:sr-only">Import</span>
              </Button>
            </UnlessViewer>
            <ExportMenu pool={pool} />
            <UnlessViewer of={pool}>
              <Button variant="primary" onClick={() => onTask("add")}>
                <Plus /> <span className="max-sm:sr-only">Add memory</span>
              </Button>
              <PoolMenu pool={pool} onTask={onTask} />
            </UnlessViewer>
          </>
        )}
      </div>
    </div>
  );
}

function PoolMenu({ pool, onTask }: PoolHeaderProps) {
  const named = pool.kind === "named";
  return (
    <Menu label="Manage pool" align="end" width={208} trigger={<Ellipsis />}>
      {named && (
        <MenuItem onClick={() => onTask("rename")}>
          <Pencil className="text-muted" /> Rename pool
        </MenuItem>
      )}
      <MenuItem className="text-error" onClick={() => onTask("eraseSubject")}>
        <UserX /> Erase a subject
      </MenuItem>
      <MenuItem className="text-error" onClick={() => onTask("empty")}>
        <Eraser /> Erase all memories
      </MenuItem>
      {named && (
        <MenuItem className="text-error" onClick={() => onTask("delete")}>
          <Trash2 /> Delete pool
        </MenuItem>
      )}
    </Menu>
  );
}
