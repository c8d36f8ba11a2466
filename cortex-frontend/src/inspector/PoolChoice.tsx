import { useQuery } from "@tanstack/react-query";
import { ArrowUpRight, Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { NodeOf } from "@/api/types";
import { useCanvas } from "@/canvas/canvasStore";
import { replaceNode } from "@/canvas/editing";
import { dashboardPath } from "@/memory/paths";
import { PoolNameDialog } from "@/memory/PoolNameDialog";
import { allPools } from "@/memory/queries";
import { OptionsByWorkspace, PrivateRunsNote } from "@/teams/PrivateRunsNote";
import { Button, buttonStyle } from "@/ui/Button";
import { Select } from "@/ui/Fields";
import { Section } from "@/ui/SidePanel";

/** Which pool a memory node stands for. */
export function PoolChoice({ spec }: { spec: NodeOf<"memory"> }) {
  const canvasId = useCanvas((canvas) => canvas.id);
  const { data: pools } = useQuery(allPools);
  const [creating, setCreating] = useState(false);
  const chosen = spec.config?.pool_id ?? "";
  const offered = pools?.filter(({ id, kind }) => kind === "named" || id === chosen) ?? [];

  const choose = (id: string) =>
    replaceNode({ ...spec, config: { ...spec.config, pool_id: id || null } });

  return (
    <Section>
      <Select label="Pool" value={chosen} onChange={(event) => choose(event.target.value)}>
        <option value="">This canvas’s own pool</option>
        <OptionsByWorkspace things={offered} />
        {chosen && !offered.some(({ id }) => id === chosen) && (
          <option value={chosen} disabled>
            {pools ? "A pool that you can’t reach" : "A named pool"}
          </option>
        )}
      </Select>
      <PrivateRunsNote chosen={offered.find(({ id }) => id === chosen)} />
      <div className="-mx-2 -my-1.5 flex justify-between text-sm">
        <Button variant="quiet" onClick={() => setCreating(true)}>
          <Plus className="size-3.5" /> New named pool
        </Button>
        <Link href={dashboardPath({ pool: chosen || canvasId })} className={buttonStyle("quiet")}>
          Dashboard <ArrowUpRight className="size-3.5" />
        </Link>
      </div>
      {creating && (
        <PoolNameDialog onSaved={({ id }) => choose(id)} onClose={() => setCreating(false)} />
      )}
    </Section>
  );
}
