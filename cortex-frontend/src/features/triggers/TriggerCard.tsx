import { useMutation, useQuery } from "@tanstack/react-query";
import type { LucideIcon } from "lucide-react";
import { Fragment, useState, type ReactNode } from "react";
import { me } from "@/shared/api/me";
import type { Trigger } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { FormDialog } from "@/shared/ui/Form";
import { Notice } from "@/shared/ui/Notice";
import { Switch } from "@/shared/ui/Switch";
import { changeTrigger, deleteTrigger, useManagesTriggers } from "./actions";
import { RecentRuns } from "./RecentRuns";

interface TriggerCardProps {
  trigger: Trigger;
  icon: LucideIcon;
  title: string;
  /** What only its owner can do. */
  actions: ReactNode;
  children: ReactNode;
}

export function TriggerCard({ trigger, icon: Icon, title, actions, children }: TriggerCardProps) {
  const manages = useManagesTriggers();
  const mine = useQuery(me).data?.id === trigger.owner_id;
  const [deleting, setDeleting] = useState(false);
  const switching = useMutation({
    mutationFn: (enabled: boolean) => changeTrigger(trigger, { enabled }),
  });
  const { kind } = trigger.config;

  return (
    <article aria-label={title} className="divide-y rounded-xl border">
      <div className="grid grid-cols-1 gap-3 p-4">
        <div className="flex items-start gap-2.5">
          <Icon className="mt-0.5 text-muted" />
          <div className="min-w-0 flex-1">
            <h4 className="font-semibold">{title}</h4>
            <p className="text-sm text-muted">
              Runs as {mine ? "you" : trigger.owner_name}
              {manages && !mine && ", who alone can change it or switch it on"}
            </p>
          </div>
          <Switch
            label="Live"
            checked={trigger.enabled}
            disabled={!manages || !(mine || trigger.enabled)}
            onChange={switching.mutate}
          />
        </div>
        {switching.error && <Notice tone="error">{switching.error.message}</Notice>}
        {trigger.problem && <Notice tone="error">It couldn’t start. {trigger.problem}</Notice>}
        {children}
        {manages && (
          <div className="flex flex-wrap gap-2">
            {mine && actions}
            <Button variant="danger" className="ml-auto" onClick={() => setDeleting(true)}>
              Delete
            </Button>
          </div>
        )}
      </div>
      <RecentRuns trigger={trigger} mine={mine} />
      {deleting && (
        <FormDialog
          destructive
          title={`Delete this ${kind}?`}
          description={`${kind === "webhook" ? "Its address stops working at once" : "It won’t fire again"}. Its runs stay in Transcripts.`}
          action={`Delete ${kind}`}
          submit={() => deleteTrigger(trigger)}
          onClose={() => setDeleting(false)}
        />
      )}
    </article>
  );
}

/** Those without a value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-6 gap-y-1">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <Fragment key={name}>
              <dt className="whitespace-nowrap text-muted">{name}</dt>
              <dd className="line-clamp-4 whitespace-pre-line">{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
