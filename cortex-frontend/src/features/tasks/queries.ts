import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { allPages, api, LARGEST_PAGE, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { Project, Task, TaskChange } from "@/shared/api/types";

export const STATUSES: Record<Task["status"], string> = {
  todo: "To do",
  in_progress: "In progress",
  done: "Done",
};

export const VIEWS = {
  Open: ["in_progress", "todo"],
  "In progress": ["in_progress"],
  Done: ["done"],
} satisfies Record<string, Task["status"][]>;

export type View = keyof typeof VIEWS;

interface Listing {
  tasks: Task[];
  more: boolean;
}

const LISTS = ["tasks", "list"];

/** The newest `most` of each status in the view. */
export const tasksIn = (view: View, project_id: string | undefined, most: number) =>
  queryOptions({
    queryKey: [...LISTS, view, project_id, most],
    async queryFn(): Promise<Listing> {
      const lists = await Promise.all(
        VIEWS[view].map((status) =>
          allPages((cursor) => {
            const query = { status, project_id, cursor, limit: LARGEST_PAGE };
            return unwrap(api.GET("/api/tasks", { params: { query } }));
          }, most + 1),
        ),
      );
      return {
        tasks: lists.flatMap((list) => list.slice(0, most)),
        more: lists.some((list) => list.length > most),
      };
    },
    placeholderData: keepPreviousData,
    staleTime: 0,
  });

export const allProjects = queryOptions({
  queryKey: ["tasks", "projects"],
  queryFn: () =>
    allPages((cursor) =>
      unwrap(api.GET("/api/projects", { params: { query: { cursor, limit: LARGEST_PAGE } } })),
    ),
  staleTime: 0,
});

async function changing<Answer>(call: Promise<{ data?: Answer }>) {
  const answer = await unwrap(call);
  await queryClient.invalidateQueries({ queryKey: ["tasks"] });
  return answer;
}

const byTask = ({ id }: Task) => ({ params: { path: { task_id: id } } });
const byProject = ({ id }: Project) => ({ params: { path: { project_id: id } } });

export const addTask = (title: string, project_id?: string) =>
  changing(api.POST("/api/tasks", { body: { title, project_id } }));

export const changeTask = (task: Task, body: TaskChange) =>
  changing(api.PATCH("/api/tasks/{task_id}", { ...byTask(task), body }));

/** The task stays in its place until the list is next read, so that a slip is easily undone. */
export async function setDone(task: Task, done: boolean) {
  const body = { status: done ? "done" : "todo" } as const;
  const changed = await unwrap(api.PATCH("/api/tasks/{task_id}", { ...byTask(task), body }));
  queryClient.setQueriesData<Listing>(
    { queryKey: LISTS },
    (old) => old && { ...old, tasks: old.tasks.map((one) => (one.id === task.id ? changed : one)) },
  );
  void queryClient.invalidateQueries({ queryKey: allProjects.queryKey });
  if (changed.repeat) await showNext(changed);
}

/** Finishing a repeating task brings the next one, and reopening it takes that away again. */
async function showNext(task: Task) {
  const query = { status: "todo", project_id: task.project_id, limit: LARGEST_PAGE } as const;
  const { items } = await unwrap(api.GET("/api/tasks", { params: { query } }));
  const isNext = (one: Task) => one.follows === task.id && one.status === "todo";
  queryClient.setQueriesData<Listing>({ queryKey: [...LISTS, "Open"] }, (old) =>
    old?.tasks.some(({ id }) => id === task.id)
      ? { ...old, tasks: [...old.tasks.filter((one) => !isNext(one)), ...items.filter(isNext)] }
      : old,
  );
}

export const deleteTask = (task: Task) =>
  changing(api.DELETE("/api/tasks/{task_id}", byTask(task)));

export const saveProject = (body: { name: string; description: string }, project?: Project) =>
  changing(
    project
      ? api.PATCH("/api/projects/{project_id}", { ...byProject(project), body })
      : api.POST("/api/projects", { body }),
  );

export const deleteProject = (project: Project) =>
  changing(api.DELETE("/api/projects/{project_id}", byProject(project)));
