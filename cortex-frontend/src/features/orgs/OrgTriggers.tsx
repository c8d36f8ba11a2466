import { queryOptions, useQuery } from "@tanstack/react-query";
import { CalendarClock, Webhook } from "lucide-react";
import { refreshTriggers } from "@/features/triggers/queries";
import { byOrg, refreshOrgs } from "@/features/workspaces/queries";
import { allPages, api, unwrap } from "@/shared/api/client";
import type { OrgTrigger } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { Notice } from "@/shared/ui/Notice";
import { toast } from "@/shared/ui/toasts";
import { useAction } from "@/shared/ui/useAction";

const orgTriggers = (id: string) =>
  queryOptions({
    queryKey: ["orgs", id, "triggers"],
    staleTime: 0,
    queryFn: () =>
      allPages((cursor) =>
        unwrap(
          api.GET("/api/orgs/{org_id}/triggers", { params: { ...byOrg(id), query: { cursor } } }),
        ),
      ),
  });

/** The enabled triggers that run as this member. */
export const useTriggersOf = (orgId: string, userId?: string) =>
  useQuery(orgTriggers(orgId)).data?.filter((it) => it.enabled && it.owner_id === userId) ?? [];

const KINDS = {
  webhook: { label: "Webhook", Icon: Webhook },
  schedule: { label: "Schedule", Icon: CalendarClock },
};

export function OrphanedTriggers({ orgId }: { orgId: string }) {
  const orphans = useQuery(orgTriggers(orgId)).data?.filter(({ orphaned }) => orphaned);
  if (!orphans?.length) return null;
  return (
    <Card
      title="Triggers that have stopped"
      description="Their owners can no longer edit here. One that you take over runs as you, with the same address and secret."
    >
      <TriggerList triggers={orphans} canTakeOver />
    </Card>
  );
}

interface AffectedTriggersProps {
  triggers: OrgTrigger[];
  canTakeOver?: boolean;
}

/** Lists the triggers that stop if their owner loses access. */
export function AffectedTriggers({ triggers, canTakeOver }: AffectedTriggersProps) {
  if (triggers.length === 0) return null;
  return (
    <>
      <Notice>
        This switches off {count(triggers.length, "trigger")}. An admin can take{" "}
        {triggers.length === 1 ? "it" : "them"} over, now or later, with the same address.
      </Notice>
      <TriggerList triggers={triggers} canTakeOver={canTakeOver} />
    </>
  );
}

function TriggerList({ triggers, canTakeOver }: AffectedTriggersProps) {
  return (
    <ul
      aria-label="Triggers"
      tabIndex={-1} // A dialog's focus starts here, where Enter takes nothing over.
      className="-mx-1 max-h-64 divide-y overflow-y-auto px-1 outline-none"
    >
      {triggers.map((trigger) => (
        <TriggerRow key={trigger.id} trigger={trigger} canTakeOver={canTakeOver} />
      ))}
    </ul>
  );
}

function TriggerRow({ trigger, canTakeOver }: { trigger: OrgTrigger; canTakeOver?: boolean }) {
  const { id: trigger_id, canvas_id, canvas_name, owner_name, kind, has_callback } = trigger;
  const { label, Icon } = KINDS[kind];
  const taking = useAction({
    mutationFn: () =>
      api.POST("/api/canvases/{canvas_id}/triggers/{trigger_id}/take-over", {
        params: { path: { canvas_id, trigger_id } },
      }),
    onSuccess() {
      toast({ tone: "info", title: `The ${kind} of “${canvas_name}” now runs as you` });
      return Promise.all([refreshOrgs(), refreshTriggers()]);
    },
  });
  return (
    <li className="flex min-h-14 items-center gap-3 py-2">
      <Icon className="mx-1.5 text-muted" />
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{canvas_name}</p>
        <p className="truncate text-sm text-muted">
          {label} · {owner_name}
        </p>
        {canTakeOver && has_callback && (
          <p className="text-sm text-muted">Taking it over removes their callback.</p>
        )}
        {taking.error && <Notice tone="error">{taking.error.message}</Notice>}
      </div>
      {canTakeOver && (
        <Button
          aria-label={`Take over the ${kind} of ${canvas_name}`}
          busy={taking.isPending}
          onClick={() => taking.mutate()}
        >
          Take over
        </Button>
      )}
    </li>
  );
}
