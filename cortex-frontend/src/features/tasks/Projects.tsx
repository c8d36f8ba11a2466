import { Folder, ListChecks, Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import type { Project } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { IconButton } from "@/shared/ui/Button";
import { TextArea, TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { deleteProject, saveProject } from "./queries";

const ITEM =
  "menu-item shrink-0 hover:bg-text/4 aria-[current]:bg-text/7 aria-[current]:font-medium max-md:w-auto max-md:max-w-48";

export function Projects({ projects, open }: { projects: Project[]; open?: Project }) {
  const { hrefWith } = useAddress();
  const [adding, setAdding] = useState(false);
  return (
    <nav
      aria-label="Projects"
      className="relative flex shrink-0 gap-px overflow-auto p-2 max-md:border-b md:w-64 md:flex-col md:border-r"
    >
      <Link
        href={hrefWith({ project: null })}
        aria-current={open ? undefined : "page"}
        className={ITEM}
      >
        <ListChecks className="text-muted" /> All tasks
      </Link>
      {projects
        .toSorted((a, b) => a.name.localeCompare(b.name))
        .map(({ id, name, open_tasks }) => (
          <Link
            key={id}
            href={hrefWith({ project: id })}
            aria-current={id === open?.id ? "page" : undefined}
            className={ITEM}
          >
            <Folder className="text-muted" /> <span className="flex-1 truncate">{name}</span>{" "}
            {open_tasks > 0 && (
              <span className="shrink-0 text-sm text-muted tabular-nums">
                {open_tasks.toLocaleString()}
                <span className="sr-only"> open</span>
              </span>
            )}
          </Link>
        ))}
      <button onClick={() => setAdding(true)} className={`${ITEM} text-muted`}>
        <Plus /> New project
      </button>
      {adding && <ProjectDialog onClose={() => setAdding(false)} />}
    </nav>
  );
}

export function ProjectActions({ project }: { project: Project }) {
  const [task, setTask] = useState<"edit" | "delete">();
  const close = () => setTask(undefined);
  return (
    <>
      <IconButton label="Edit project" onClick={() => setTask("edit")}>
        <Pencil className="size-3.5" />
      </IconButton>
      <IconButton label="Delete project" onClick={() => setTask("delete")}>
        <Trash2 className="size-3.5" />
      </IconButton>
      {task === "edit" && <ProjectDialog project={project} onClose={close} />}
      {task === "delete" && (
        <FormDialog
          title={`Delete “${project.name}”?`}
          description="Its tasks stay, without a project."
          action="Delete"
          destructive
          submit={() => deleteProject(project)}
          onClose={close}
        />
      )}
    </>
  );
}

function ProjectDialog({ project, onClose }: { project?: Project; onClose: () => void }) {
  const { change } = useAddress();
  const [name, setName] = useState(project?.name ?? "");
  const [description, setDescription] = useState(project?.description ?? "");
  return (
    <FormDialog
      title={project ? "Edit project" : "New project"}
      description="A project gathers tasks that belong together."
      action={project ? "Save" : "Create"}
      incomplete={!name.trim()}
      submit={async () =>
        change({ project: (await saveProject({ name, description }, project)).id })
      }
      onClose={onClose}
    >
      <TextField
        label="Name"
        maxLength={500}
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <TextArea
        label="Notes"
        optional
        maxLength={20_000}
        value={description}
        onChange={({ target }) => setDescription(target.value)}
      />
    </FormDialog>
  );
}
