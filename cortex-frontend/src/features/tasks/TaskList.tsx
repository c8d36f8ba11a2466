import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { CalendarDays, CircleDashed, Flag, Folder, Repeat, Trash2 } from "lucide-react";
import { useState, type KeyboardEvent } from "react";
import type { Project, Task } from "@/shared/api/types";
import { IconButton } from "@/shared/ui/Button";
import { FormDialog } from "@/shared/ui/Form";
import { toastFailure } from "@/shared/ui/toasts";
import { useNow } from "@/shared/ui/useNow";
import { describeDeadline, isOverdue, PRIORITIES } from "./deadlines";
import { deleteTask, setDone, STATUSES } from "./queries";
import { describeRepeat } from "./RepeatField";
import { TaskDialog } from "./TaskDialog";
import { ZoneNote } from "./ZoneNote";

interface TaskListProps {
  tasks: Task[];
  projects: Project[];
  namesProjects: boolean;
  zone: string;
}

export function TaskList({ tasks, projects, namesProjects, zone }: TaskListProps) {
  const [editing, setEditing] = useState<Task>();
  const [deleting, setDeleting] = useState<Task>();
  return (
    <>
      <ul aria-label="Tasks" className="divide-y border-y">
        {tasks.map((task) => (
          <Row
            key={task.id}
            task={task}
            project={namesProjects ? projects.find(({ id }) => id === task.project_id) : undefined}
            zone={zone}
            onEdit={() => setEditing(task)}
            onDelete={() => setDeleting(task)}
          />
        ))}
      </ul>
      <p className="text-xs text-muted">
        <span className="max-sm:hidden">
          In the list, ↑ and ↓ move, Space ticks, Enter edits and Delete deletes.{" "}
        </span>
        <ZoneNote />
      </p>
      {editing && (
        <TaskDialog
          task={editing}
          projects={projects}
          zone={zone}
          onClose={() => setEditing(undefined)}
        />
      )}
      {deleting && (
        <FormDialog
          title={`Delete “${deleting.title}”?`}
          description={
            deleting.repeat && deleting.status !== "done"
              ? "It will not repeat again. This can’t be undone."
              : "This can’t be undone."
          }
          action="Delete"
          destructive
          submit={() => deleteTask(deleting)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </>
  );
}

interface RowProps {
  task: Task;
  project?: Project;
  zone: string;
  onEdit: () => void;
  onDelete: () => void;
}

function Row({ task, project, zone, onEdit, onDelete }: RowProps) {
  const now = useNow(false);
  // Shown at once, without waiting for the server.
  const [ticked, setTicked] = useState<boolean>();
  const tick = useMutation({
    mutationFn: (done: boolean) => setDone(task, done),
    onError: toastFailure("The task wasn’t changed"),
    scope: { id: task.id },
  });
  const done = ticked ?? task.status === "done";
  const overdue = isOverdue(task, now, zone) && !done;

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    const { key, currentTarget: row, target } = event;
    if (key === "ArrowDown") row.nextElementSibling?.querySelector("input")?.focus();
    else if (key === "ArrowUp") row.previousElementSibling?.querySelector("input")?.focus();
    else if (key === "Delete" || key === "Backspace") onDelete();
    else if (key === "Enter" && target instanceof HTMLInputElement) onEdit();
    else return;
    event.preventDefault();
  }

  return (
    <li
      onKeyDown={onKeyDown}
      className="group flex items-start gap-1 focus-within:bg-canvas hover:bg-canvas"
    >
      <label className="grid h-10 w-8 shrink-0 cursor-pointer place-items-center">
        <input
          type="checkbox"
          aria-label={`Done: ${task.title}`}
          checked={done}
          onChange={({ target: { checked } }) => {
            setTicked(checked);
            tick.mutate(checked, { onSettled: () => setTicked(undefined) });
          }}
          className="size-4 cursor-pointer accent-text"
        />
      </label>
      <button
        onClick={onEdit}
        className="flex min-w-0 flex-1 flex-wrap items-start gap-x-4 rounded py-2.5 text-left -outline-offset-2"
      >
        <span className="grid min-w-0 flex-1 basis-56 grid-cols-1">
          <span className={clsx("font-medium", done && "text-muted line-through")}>
            {task.title}
          </span>{" "}
          {task.description && (
            <span className="truncate text-sm text-muted">{task.description}</span>
          )}
        </span>{" "}
        <span className="flex flex-wrap gap-x-3 text-sm/5 text-muted *:flex *:items-center *:gap-1 [&_svg]:size-3.5">
          {task.status === "in_progress" && !done && (
            <span className="text-running">
              <CircleDashed /> {STATUSES.in_progress}{" "}
            </span>
          )}
          {task.priority !== "medium" && (
            <span className={clsx(task.priority !== "low" && !done && "font-medium text-text")}>
              <Flag className={clsx(task.priority === "urgent" && "fill-current")} />{" "}
              {PRIORITIES[task.priority]}{" "}
            </span>
          )}
          {project && (
            <span>
              <Folder /> <span className="max-w-32 truncate">{project.name}</span>{" "}
            </span>
          )}
          {task.repeat && (
            <span>
              <Repeat /> <span className="max-w-56 truncate">{describeRepeat(task)}</span>{" "}
            </span>
          )}
          {task.deadline && (
            <span className={clsx(overdue && "text-error")}>
              <CalendarDays /> {overdue && "Overdue: "}
              {describeDeadline(task.deadline, now, zone)}
            </span>
          )}
        </span>
      </button>
      <IconButton
        label={`Delete ${task.title}`}
        onClick={onDelete}
        className="mt-1 group-focus-within:opacity-100 group-hover:opacity-100 pointer-fine:opacity-0"
      >
        <Trash2 className="size-3.5" />
      </IconButton>
    </li>
  );
}
