import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Ban, Building2, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { allCanvases } from "@/features/drawing/saving/queries";
import { useOrg } from "@/features/workspaces/queries";
import { hasRole } from "@/features/workspaces/roles";
import { useInWorkspace, useOrgId } from "@/features/workspaces/workspace";
import type { Budget, CanvasEntry } from "@/shared/api/types";
import { formatMoney } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { ShowMore } from "@/shared/ui/ShowMore";
import { StatusLabel, type Status } from "@/shared/ui/StatusLabel";
import { budgetOf, setBudget, usageOf, type Holder } from "./queries";

const AT_A_TIME = 6;

const STATES: Record<Budget["state"], { fill?: string; status?: Status }> = {
  none: {},
  within: { fill: "bg-edge" },
  warning: {
    fill: "bg-error/70",
    status: { word: "Nearly spent", icon: TriangleAlert, tone: "error" },
  },
  spent: { fill: "bg-error", status: { word: "Spent", icon: Ban, tone: "error" } },
};

type Named = Holder & Pick<CanvasEntry, "name" | "role">;

export function Budgets() {
  const orgId = useOrgId();
  const org = useOrg(orgId);
  const listed = useQuery(allCanvases);
  const canvases = useInWorkspace(listed.data);
  const since = `${new Date().toISOString().slice(0, 7)}-01T00:00:00Z`;
  const spent = useQuery(usageOf({ org_id: orgId ?? "personal", group_by: "canvas", since }));
  const [search, setSearch] = useState("");
  const [shown, setShown] = useState(AT_A_TIME);

  // Each budget is a request of its own, so those most likely to matter come first.
  const costs = new Map(spent.data?.items.map(({ key, cost_usd }) => [key, cost_usd]));
  const found = canvases
    ?.filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()))
    .sort((a, b) => (costs.get(b.id) ?? 0) - (costs.get(a.id) ?? 0));

  return (
    <Card
      title="Monthly budgets"
      description="Runs warn when one is nearly spent, and are refused once it is. Months are counted in UTC."
    >
      {canvases && canvases.length > AT_A_TIME && (
        <input
          type="search"
          aria-label="Find a canvas"
          placeholder="Find a canvas"
          className="control"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      )}
      <Loaded what="The canvases" query={{ ...listed, data: spent.isPending ? undefined : found }}>
        {(sorted) => (
          <>
            <ul className="-mb-3 divide-y border-t">
              {org && <BudgetRow holder={{ ...org, kind: "org" }} />}
              {sorted.slice(0, shown).map((canvas) => (
                <BudgetRow key={canvas.id} holder={{ ...canvas, kind: "canvas" }} />
              ))}
              {sorted.length === 0 && (
                <li className="py-3 text-muted">
                  {search ? "No canvas here has that name." : "There is no canvas here yet."}
                </li>
              )}
            </ul>
            <ShowMore
              of={{
                hasNextPage: sorted.length > shown,
                isFetchingNextPage: false,
                fetchNextPage: () => setShown(shown + AT_A_TIME),
              }}
            />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function BudgetRow({ holder }: { holder: Named }) {
  const { data: budget, error, refetch } = useQuery(budgetOf(holder));
  const [editing, setEditing] = useState(false);
  const most = budget?.monthly_usd ?? null;
  const { fill, status } = STATES[budget?.state ?? "none"];
  const used =
    budget &&
    (most === null
      ? `No budget${budget.spent_usd > 0 ? ` · ${formatMoney(budget.spent_usd)} spent` : ""}`
      : `${formatMoney(budget.spent_usd)} of ${formatMoney(most)}`);
  const percent = budget && most ? Math.min(100, (budget.spent_usd / most) * 100) : 100;

  return (
    <li aria-label={holder.name} className="grid grid-cols-1 gap-2 py-3">
      <div className="flex items-center gap-3">
        <div className="min-w-0 flex-1">
          <h3 className="flex items-center gap-1.5 font-medium">
            {holder.kind === "org" && <Building2 className="size-3.5 text-muted" />}
            <span className="truncate">{holder.name}</span>
            {holder.kind === "org" && (
              <span className="shrink-0 text-sm font-normal text-muted">whole org</span>
            )}
          </h3>
          <p className="flex min-h-4.5 flex-wrap gap-x-2 text-sm text-muted tabular-nums">
            <span>{used ?? error?.message}</span> {status && <StatusLabel status={status} />}
          </p>
        </div>
        {!budget && error && <Button onClick={() => refetch()}>Retry</Button>}
        {budget && hasRole(holder, "admin") && (
          <Button onClick={() => setEditing(true)}>{most === null ? "Set" : "Change"}</Button>
        )}
      </div>
      {fill && (
        <div
          role="meter"
          aria-label={`Budget of ${holder.name}`}
          aria-valuenow={Math.round(percent)}
          aria-valuetext={used}
          className="h-1.5 overflow-hidden rounded-full bg-line"
        >
          <div className={clsx("h-full", fill)} style={{ width: `${percent}%` }} />
        </div>
      )}
      {editing && <BudgetDialog holder={holder} most={most} onClose={() => setEditing(false)} />}
    </li>
  );
}

function BudgetDialog(props: { holder: Named; most: number | null; onClose: () => void }) {
  const { holder, most, onClose } = props;
  const [typed, setTyped] = useState(String(most ?? ""));
  return (
    <FormDialog
      title={`Budget of “${holder.name}”`}
      description={`Once this ${holder.kind} has spent it, no new run starts until next month. Only models with a known price count.`}
      action="Save"
      submit={() => setBudget(holder, typed === "" ? null : Number(typed))}
      onClose={onClose}
    >
      <TextField
        label="Dollars a month"
        type="number"
        step="any"
        min={0}
        max={1e9}
        hint="Leave it empty for no budget."
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
    </FormDialog>
  );
}
