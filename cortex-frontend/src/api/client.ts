import createClient from "openapi-fetch";
import { expireSession, useSession } from "@/auth/session";
import { API_BASE_URL } from "./origins";
import type { paths } from "./schema.gen";
import type { Problem } from "./types";

interface ErrorBody {
  code?: string;
  message?: string;
  problems?: Problem[];
}

export class ApiError extends Error {
  /** Zero when no answer came. */
  readonly status: number;
  readonly code: string;
  readonly problems: Problem[];

  constructor(status: number, body: ErrorBody) {
    super(body.message ?? `The server answered with status ${status}. Try again in a moment.`);
    this.status = status;
    this.code = body.code ?? "unknown";
    this.problems = body.problems ?? [];
  }

  /** Whether the same request might succeed later. */
  get transient() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export const api = createClient<paths>({ baseUrl: API_BASE_URL, fetch: send });

async function send(request: Request): Promise<Response> {
  const { token } = useSession.getState();
  if (token) request.headers.set("Authorization", `Bearer ${token}`);

  const response = await fetch(request).catch(() => {
    throw new ApiError(0, { message: "Cortex can’t be reached. Check that it is running." });
  });
  if (response.ok) return response;
  if (response.status === 401 && token) expireSession();
  // A proxy in front of Cortex answers in HTML.
  throw new ApiError(response.status, await response.json().catch(() => ({})));
}

/** The body of a call's answer. Failures have already been thrown as `ApiError`. */
export async function unwrap<Body>(call: Promise<{ data?: Body }>): Promise<Body> {
  return (await call).data as Body;
}

export const messageOf = (error: unknown) =>
  error instanceof Error ? error.message : String(error);
