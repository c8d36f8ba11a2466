import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import type { Project } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { Button } from "@/shared/ui/Button";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { EmptyState } from "@/shared/ui/Placeholders";
import { Segmented } from "@/shared/ui/Segmented";
import { useNow } from "@/shared/ui/useNow";
import { byUrgency } from "./deadlines";
import { ProjectActions, Projects } from "./Projects";
import { addTask, allProjects, tasksIn, VIEWS, type View } from "./queries";
import { TaskList } from "./TaskList";
import { ownZone } from "./timeZone";

/** One less than a full page, since one extra task is fetched to tell whether more exist. */
const AT_FIRST = 199;
const VIEW_NAMES = Object.keys(VIEWS) as View[];
const EMPTY: Record<View, [string, string]> = {
  Open: ["Nothing to do", "Add a task above, or tell the assistant “Remind me to…”."],
  "In progress": ["Nothing is in progress", "Open a task to change its status."],
  Done: ["Nothing is done yet", "Tasks that you tick are kept here."],
};

export default function TasksPage() {
  const query = useQuery(allProjects);
  const zoneQuery = useQuery(ownZone);
  return (
    <>
      <title>Tasks · Cortex</title>
      <main className="relative flex min-h-0 flex-1 max-md:flex-col">
        <Loaded what="The projects" query={query}>
          {(projects) => (
            <Loaded what="Your time zone" query={zoneQuery}>
              {(zone) => <Tasks projects={projects} zone={zone} />}
            </Loaded>
          )}
        </Loaded>
      </main>
    </>
  );
}

function Tasks({ projects, zone }: { projects: Project[]; zone: string }) {
  const now = useNow(false);
  const { params, change } = useAddress();
  const project = projects.find(({ id }) => id === params.project);
  const view = VIEW_NAMES.find((name) => name.toLowerCase() === params.status) ?? "Open";
  const [most, setMost] = useState(AT_FIRST);
  const query = useQuery(tasksIn(view, project?.id, most));
  const show = (chosen: View) =>
    change({ status: chosen === "Open" ? null : chosen.toLowerCase() });

  return (
    <>
      <Projects projects={projects} open={project} />
      <div tabIndex={-1} className="min-w-0 flex-1 overflow-y-auto bg-card outline-none">
        <div className="mx-auto flex min-h-full max-w-3xl flex-col gap-4 p-6 max-sm:p-4">
          <div className="flex flex-wrap items-center gap-x-1 gap-y-2">
            <h1 className="mr-1 text-2xl font-semibold tracking-tight">
              {project?.name ?? "Tasks"}
            </h1>
            {project && <ProjectActions project={project} />}
            <div className="ml-auto [&_button]:normal-case">
              <Segmented label="Status" options={VIEW_NAMES} value={view} onChange={show} />
            </div>
            {project?.description && (
              <p className="w-full whitespace-pre-wrap text-muted">{project.description}</p>
            )}
          </div>
          <QuickAdd project={project} onAdded={() => view !== "Open" && show("Open")} />
          <Loaded what="The tasks" query={query}>
            {({ tasks, more }) =>
              tasks.length === 0 ? (
                <EmptyState title={EMPTY[view][0]}>{EMPTY[view][1]}</EmptyState>
              ) : (
                <>
                  <TaskList
                    tasks={view === "Done" ? tasks : byUrgency(tasks, zone, now)}
                    projects={projects}
                    namesProjects={!project}
                    zone={zone}
                  />
                  {more && (
                    <Button busy={query.isPlaceholderData} onClick={() => setMost(most * 3)}>
                      Show older tasks
                    </Button>
                  )}
                </>
              )
            }
          </Loaded>
        </div>
      </div>
    </>
  );
}

function QuickAdd({ project, onAdded }: { project?: Project; onAdded: () => void }) {
  const [title, setTitle] = useState("");
  const add = useMutation({
    mutationFn: (sent: string) => addTask(sent, project?.id),
    onSuccess: onAdded,
    onError: (_, sent) => setTitle((next) => `${sent} ${next}`.trim()),
  });
  return (
    <form
      className="grid grid-cols-[1fr_auto] gap-2"
      onSubmit={(event) => {
        event.preventDefault();
        if (title.trim()) add.mutate(title.trim());
        setTitle(""); // At once, so that the next can be typed.
      }}
    >
      <input
        autoFocus
        aria-label="New task"
        placeholder={project ? `Add a task to ${project.name}` : "Add a task"}
        maxLength={500}
        value={title}
        onChange={({ target }) => setTitle(target.value)}
        className="control"
      />
      <Button type="submit" className="h-8.5">
        <Plus className="size-3.5" /> Add
      </Button>
      {add.error && (
        <Notice tone="error" className="col-span-2">
          {add.error.message}
        </Notice>
      )}
    </form>
  );
}
