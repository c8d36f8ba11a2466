import type { Execution } from "@/api/types";
import { threadPath } from "@/assistant/paths";
import { canvasPath } from "@/canvas/requests";

type FromRun = Pick<Execution, "canvas_id" | "canvas_name" | "thread_id">;

/** Where a run was started. The assistant's canvas cannot be opened, so its runs lead to a thread. */
export const originOf = ({ canvas_id, canvas_name, thread_id }: FromRun) =>
  thread_id
    ? { href: threadPath(thread_id), name: "Assistant" }
    : { href: canvasPath(canvas_id), name: canvas_name };

/** The assistant labels its runs with their thread's id, which says nothing to a reader. */
export const labelOf = ({ label, thread_id }: Execution) => (thread_id ? null : label);
