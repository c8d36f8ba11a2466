/** The address of every page. */
import type { DocumentEntry, Execution } from "@/shared/api/types";
import { withParams, type Params } from "./address";

/** The server puts these into links, and identity providers redirect to the last. */
export const CONSENT_PATH = "/authorize";
export const JOIN_PATH = "/join";
export const RESET_PATH = "/reset";
export const SETUP_PATH = "/setup";
export const SSO_PATH = "/sso";

export const AFTER_RESET_PATH = "/reset/keys";
export const CANVASES_PATH = "/canvases";
export const DOCUMENT_PATH = "/memory/document";
export const ASSISTANT_PATH = "/assistant";
export const TASKS_PATH = "/tasks";
export const ACTIONS_PATH = "/actions";
export const APPROVALS_PATH = "/approvals";
export const USAGE_PATH = "/usage";
export const ACCOUNT_PATH = "/settings/account";
export const PROFILE_PATH = "/settings/profile";
export const INTEGRATIONS_PATH = "/settings/integrations";
/** Registered with Google, which redirects here. */
export const GOOGLE_PATH = "/settings/google";

export const canvasPath = (id: string) => `/canvases/${id}`;
export const threadPath = (id: string) => `${ASSISTANT_PATH}/${encodeURIComponent(id)}`;
export const runPath = (id: string) => `/transcripts/${id}`;
export const replayPath = (id: string) => `${runPath(id)}/replay`;
export const comparisonPath = (id: string) => `/comparisons/${id}`;
export const batchPath = (id: string) => `/batches/${id}`;
export const evaluationsPath = (canvasId: string, set?: string | null) =>
  withParams(`${canvasPath(canvasId)}/evaluations`, { set });
export const evaluationPath = (id: string) => `/evaluations/${id}`;
export const orgPath = (id: string) => `/orgs/${id}`;
export const dashboardPath = (params: Params) => withParams("/memory", params);
export const documentPath = (
  pool: string,
  { name, subject }: Pick<DocumentEntry, "name" | "subject">,
  params?: Params,
) => withParams(DOCUMENT_PATH, { pool, name, subject, ...params });

type FromRun = Pick<Execution, "canvas_id" | "canvas_name" | "thread_id">;

/** Where a run was started. The assistant's canvas cannot be opened, so its runs lead to a thread. */
export const originOf = ({ canvas_id, canvas_name, thread_id }: FromRun) =>
  thread_id
    ? { href: threadPath(thread_id), name: "Assistant" }
    : { href: canvasPath(canvas_id), name: canvas_name };
