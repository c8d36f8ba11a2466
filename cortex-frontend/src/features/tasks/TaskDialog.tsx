import { useState, type ChangeEvent } from "react";
import type { Project, Task, TaskChange } from "@/shared/api/types";
import { Options, Select, TextArea, TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { deadlineOf, partsOf, PRIORITIES, todayIn } from "./deadlines";
import { changeTask, STATUSES } from "./queries";
import { RepeatField } from "./RepeatField";

interface TaskDialogProps {
  task: Task;
  projects: Project[];
  zone: string;
  onClose: () => void;
}

export function TaskDialog({ task, projects, zone, onClose }: TaskDialogProps) {
  const before = {
    ...task,
    project_id: task.project_id ?? "",
    repeat: task.repeat ?? "",
    ...partsOf(task.deadline, zone),
  };
  const [draft, setDraft] = useState(before);
  const bound = (name: Exclude<keyof TaskChange, "deadline"> | "day" | "time") => ({
    value: draft[name],
    onChange: ({ target }: ChangeEvent<{ value: string }>) =>
      setDraft({ ...draft, [name]: target.value }),
  });
  const undated = Boolean(draft.repeat) && !draft.day;

  /** Only what was changed here, since the assistant may have changed the rest meanwhile. */
  function save() {
    const names = ["title", "description", "status", "priority"] as const;
    const body: TaskChange = Object.fromEntries(
      names.filter((name) => draft[name] !== before[name]).map((name) => [name, draft[name]]),
    );
    if (draft.project_id !== before.project_id) body.project_id = draft.project_id || null;
    if (draft.day !== before.day || draft.time !== before.time) body.deadline = deadlineOf(draft);
    if (draft.repeat !== before.repeat) body.repeat = draft.repeat.trim() || null;
    return changeTask(task, body);
  }

  return (
    <FormDialog
      title="Edit task"
      description={`Times are in ${zone.replaceAll("_", " ")}. Without one, it is due all day.`}
      action="Save"
      incomplete={!draft.title.trim() || undated}
      submit={save}
      onClose={onClose}
    >
      <TextField label="Title" maxLength={500} {...bound("title")} />
      <TextArea label="Notes" optional maxLength={20_000} {...bound("description")} />
      <div className="grid grid-cols-2 items-start gap-3">
        <Select label="Status" {...bound("status")}>
          <Options labels={STATUSES} />
        </Select>
        <Select label="Priority" {...bound("priority")}>
          <Options labels={PRIORITIES} />
        </Select>
        <TextField
          label="Deadline"
          type="date"
          min="1900-01-01"
          max="3000-12-31"
          error={undated ? "A repeating task needs one." : undefined}
          {...bound("day")}
        />
        <TextField label="Time" type="time" disabled={!draft.day} {...bound("time")} />
        <Select label="Project" {...bound("project_id")}>
          <option value="">None</option>
          <Options labels={Object.fromEntries(projects.map(({ id, name }) => [id, name]))} />
        </Select>
        <RepeatField
          task={task}
          value={draft.repeat}
          onChange={(repeat) =>
            setDraft({ ...draft, repeat, day: draft.day || (repeat && todayIn(zone)) })
          }
        />
      </div>
    </FormDialog>
  );
}
