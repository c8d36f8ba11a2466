import { useState } from "react";
import type { Task } from "@/shared/api/types";
import { Options, Select, TextField } from "@/shared/ui/Fields";

const USUAL: Record<string, string> = {
  "": "Never",
  "FREQ=DAILY": "Every day",
  "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR": "Every weekday",
  "FREQ=WEEKLY": "Every week",
  "FREQ=WEEKLY;INTERVAL=2": "Every 2 weeks",
  "FREQ=MONTHLY": "Every month",
  "FREQ=YEARLY": "Every year",
};
const CUSTOM = "custom";

export const describeRepeat = ({ repeat_in_words: words }: Task) =>
  words ? words.charAt(0).toUpperCase() + words.slice(1) : "";

interface RepeatFieldProps {
  task: Task;
  /** An RRULE, or empty. */
  value: string;
  onChange: (rule: string) => void;
}

/** Cells of a grid with two columns. */
export function RepeatField({ task, value, onChange }: RepeatFieldProps) {
  const [custom, setCustom] = useState(false);
  const labels = { ...USUAL, ...(task.repeat && { [task.repeat]: describeRepeat(task) }) };
  return (
    <>
      <Select
        label="Repeats"
        hint={value && !custom ? "Finishing it adds the next." : undefined}
        value={custom ? CUSTOM : value}
        onChange={({ target }) => {
          setCustom(target.value === CUSTOM);
          if (target.value !== CUSTOM) onChange(target.value);
        }}
      >
        <Options labels={{ ...labels, [CUSTOM]: "By a rule of my own…" }} />
      </Select>
      {custom && (
        <div className="col-span-2">
          <TextField
            label="Rule"
            hint="An RRULE. FREQ=MONTHLY;BYDAY=-1FR is the last Friday of each month."
            maxLength={200}
            spellCheck={false}
            value={value}
            onChange={({ target }) => onChange(target.value)}
          />
        </div>
      )}
    </>
  );
}
