import { useMutation } from "@tanstack/react-query";
import { CalendarClock, Pencil, Play } from "lucide-react";
import { useState } from "react";
import { withProvider } from "@/features/provider/withProvider";
import type { Schedule, Trigger } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { ErrorNotice } from "@/shared/ui/ErrorNotice";
import { changeTrigger, fireTrigger } from "./actions";
import { ScheduleForm } from "./ScheduleForm";
import { Facts, TriggerCard } from "./TriggerCard";
import { formatUpcoming } from "./upcomingTime";

export function ScheduleCard({ trigger, config }: { trigger: Trigger; config: Schedule }) {
  const [editing, setEditing] = useState(false);
  const firing = useMutation({ mutationFn: () => fireTrigger(trigger) });
  const { timetable } = trigger;
  const next = timetable?.next_times.map((time) => formatUpcoming(time, timetable.time_zone));

  return (
    <TriggerCard
      trigger={trigger}
      icon={CalendarClock}
      title={timetable?.in_words ?? config.cron}
      actions={
        <>
          <Button busy={firing.isPending} onClick={() => withProvider(firing.mutate)}>
            <Play /> Run now
          </Button>
          <Button onClick={() => setEditing(true)}>
            <Pencil /> Edit
          </Button>
        </>
      }
    >
      <Facts
        facts={{
          Next: trigger.enabled ? next?.[0] : "Not while it is switched off",
          "Time zone": timetable?.time_zone,
          Input: config.input ?? "The trigger node’s",
          Subject: config.subject,
          Output: config.to_thread ? "Arrives as an assistant thread" : "Kept in Transcripts",
        }}
      />
      {firing.error && !trigger.problem && <ErrorNotice error={firing.error} />}
      {editing && (
        <ScheduleForm
          stored={config}
          save={(changed) => changeTrigger(trigger, { config: changed })}
          onClose={() => setEditing(false)}
        />
      )}
    </TriggerCard>
  );
}
