import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo, useState, type ChangeEvent } from "react";
import { useDebounce } from "use-debounce";
import { firstOfKind, useCanvas } from "@/features/drawing/store/canvasStore";
import { api, unwrap } from "@/shared/api/client";
import type { Schedule } from "@/shared/api/types";
import { browserZone, zonesWith } from "@/shared/format/timeZones";
import { Options, Select, TextArea, TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { Switch } from "@/shared/ui/Switch";
import {
  fromCron,
  LAST_DAY_OF_EVERY_MONTH,
  REPEATS,
  toCron,
  USUAL_CRON,
  WEEKDAYS,
  type Recurrence,
} from "./cron";
import { formatUpcoming } from "./upcomingTime";

const TYPING_MS = 250;

interface ScheduleFormProps {
  stored?: Schedule;
  save: (schedule: Schedule) => Promise<unknown>;
  onClose: () => void;
}

export function ScheduleForm({ stored, save, onClose }: ScheduleFormProps) {
  const sample = useCanvas((canvas) => firstOfKind(canvas, "trigger")?.config);
  const [recurrence, setRecurrence] = useState(() => fromCron(stored?.cron ?? USUAL_CRON));
  const [zone, setZone] = useState(stored?.time_zone ?? browserZone() ?? "UTC");
  const [zones] = useState(() => zonesWith(zone));
  const [input, setInput] = useState(stored?.input ?? "");
  const [subject, setSubject] = useState(stored?.subject ?? "");
  const [toThread, setToThread] = useState(stored?.to_thread ?? false);
  const cron = toCron(recurrence);
  const options = useMemo(() => zones.map((name) => <option key={name}>{name}</option>), [zones]);

  return (
    <FormDialog
      narrow={false}
      title={stored ? "Edit schedule" : "Add a schedule"}
      description="Its runs are started as you, and use your accounts."
      action="Save schedule"
      incomplete={!cron}
      onClose={onClose}
      submit={() =>
        save({
          kind: "schedule",
          cron,
          time_zone: zone,
          input: input.trim() ? input : null,
          subject,
          to_thread: toThread,
        })
      }
    >
      <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
        <div className="grid grid-cols-1 content-start gap-3">
          <RecurrenceFields recurrence={recurrence} onChange={setRecurrence} />
          <Select label="Time zone" value={zone} onChange={({ target }) => setZone(target.value)}>
            {options}
          </Select>
        </div>
        <Preview cron={cron} zone={zone} />
      </div>
      <TextArea
        label="Input"
        optional
        hint="Left empty, it is the published trigger node’s."
        placeholder={sample?.input?.slice(0, 200)}
        value={input}
        onChange={({ target }) => setInput(target.value)}
      />
      <TextField
        label="Subject"
        optional
        hint="Whom the runs are about. With no input or subject here, it is the trigger node’s."
        maxLength={200}
        value={subject}
        onChange={({ target }) => setSubject(target.value)}
      />
      <Switch
        label="Arrives as an assistant thread"
        hint="Each output opens a new thread, where you can ask about it."
        checked={toThread}
        onChange={setToThread}
      />
    </FormDialog>
  );
}

function RecurrenceFields({
  recurrence,
  onChange,
}: {
  recurrence: Recurrence;
  onChange: (to: Recurrence) => void;
}) {
  const { repeat } = recurrence;
  const bound = (name: keyof Recurrence) => ({
    value: recurrence[name],
    required: true,
    // Choosing Custom then starts from what the preset said.
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onChange({ ...recurrence, cron: toCron(recurrence), [name]: target.value }),
  });
  return (
    <>
      <Select label="Repeat" {...bound("repeat")}>
        <Options labels={REPEATS} />
      </Select>
      <div className="grid auto-cols-fr grid-flow-col gap-3">
        {repeat === "week" && (
          <Select label="On" {...bound("weekday")}>
            {WEEKDAYS.map((name, number) => (
              <option key={name} value={number}>
                {name}
              </option>
            ))}
          </Select>
        )}
        {repeat === "month" && (
          <Select label="On day" {...bound("day")}>
            {Array.from({ length: LAST_DAY_OF_EVERY_MONTH }, (_, index) => (
              <option key={index}>{index + 1}</option>
            ))}
          </Select>
        )}
        {repeat === "cron" ? (
          <TextField
            label="Cron"
            hint="Minute, hour, day, month and weekday."
            className="control font-mono"
            maxLength={200}
            spellCheck={false}
            {...bound("cron")}
          />
        ) : repeat === "hour" ? (
          <TextField label="At minute" type="number" min={0} max={59} {...bound("minute")} />
        ) : (
          <TextField label="At" type="time" {...bound("time")} />
        )}
      </div>
    </>
  );
}

function Preview({ cron: typed, zone }: { cron: string; zone: string }) {
  const [cron] = useDebounce(typed, TYPING_MS);
  const body = { kind: "schedule", cron, time_zone: zone } as const;
  const { data, error } = useQuery({
    queryKey: ["timetable", body],
    queryFn: () => unwrap(api.POST("/api/schedules/preview", { body })),
    enabled: cron !== "",
    placeholderData: keepPreviousData,
  });
  return (
    <div role="status" aria-label="Next times" className="min-h-44 rounded-xl bg-wash p-4">
      {!cron ? (
        <p className="text-muted">Say when, and the next times appear here.</p>
      ) : error ? (
        <p className="text-error">{error.message}</p>
      ) : (
        data && (
          <>
            <p className="mb-2 font-semibold">{data.in_words}</p>
            <ol className="grid gap-1 text-muted tabular-nums">
              {data.next_times.map((time) => (
                <li key={time}>{formatUpcoming(time, data.time_zone)}</li>
              ))}
            </ol>
          </>
        )
      )}
    </div>
  );
}
