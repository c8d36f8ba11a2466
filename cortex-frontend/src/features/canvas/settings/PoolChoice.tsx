import { useQuery } from "@tanstack/react-query";
import { ArrowUpRight, Plus } from "lucide-react";
import { useState } from "react";
import { replaceNode } from "@/features/drawing/editing/edits";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { PoolNameDialog } from "@/features/memory/pools/PoolNameDialog";
import { allPools } from "@/features/memory/pools/queries";
import type { NodeOf } from "@/shared/api/types";
import { dashboardPath } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { Select } from "@/shared/ui/Fields";
import { Section } from "@/shared/ui/SidePanel";
import { OptionsByWorkspace, PrivateRunsNote } from "./PrivateRunsNote";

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
        <ButtonLink variant="quiet" href={dashboardPath({ pool: chosen || canvasId })}>
          Dashboard <ArrowUpRight className="size-3.5" />
        </ButtonLink>
      </div>
      {creating && (
        <PoolNameDialog onSaved={({ id }) => choose(id)} onClose={() => setCreating(false)} />
      )}
    </Section>
  );
}
