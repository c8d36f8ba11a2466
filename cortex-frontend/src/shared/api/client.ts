import createClient from "openapi-fetch";
import { API_BASE_URL } from "./origins";
import type { paths } from "./schema.gen";
import { expireSession, useSession } from "./session";
import type { Choice, Problem } from "./types";

/** What the server asks when a file can be read in more than one way. */
export interface Ambiguity {
  question: string;
  /** The query parameter that takes the chosen value. */
  option: string;
  choices: Choice[];
}

interface ErrorBody extends Partial<Ambiguity> {
  code?: string;
  message?: string;
  problems?: Problem[];
}

export class ApiError extends Error {
  /** Zero when no answer came. */
  readonly status: number;
  readonly code: string;
  readonly problems: Problem[];
  readonly ambiguity?: Ambiguity;

  constructor(status: number, body: ErrorBody) {
    super(body.message ?? `The server answered with status ${status}. Try again in a moment.`);
    this.status = status;
    this.code = body.code ?? "unknown";
    this.problems = body.problems ?? [];
    const { question, option, choices } = body;
    if (question && option && choices) this.ambiguity = { question, option, choices };
  }

  /** Whether the same request might succeed later. */
  get transient() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

export const LARGEST_PAGE = 200;

export const api = createClient<paths>({ baseUrl: API_BASE_URL, fetch: send });

export async function send(request: Request): Promise<Response> {
  const { token } = useSession.getState();
  if (token) request.headers.set("Authorization", `Bearer ${token}`);

  const response = await fetch(request).catch(() => {
    throw new ApiError(0, { message: "Cortex can’t be reached. Check that it is running." });
  });
  if (response.ok) return response;
  if (response.status === 401 && token) expireSession(token);
  // A proxy in front of Cortex answers in HTML.
  throw new ApiError(response.status, await response.json().catch(() => ({})));
}

/** The body of a call's answer. Failures have already been thrown as `ApiError`. */
export async function unwrap<Body>(call: Promise<{ data?: Body }>): Promise<Body> {
  return (await call).data as Body;
}

/** Every item of a list, or its first `most`. */
export async function allPages<Item>(
  fetchPage: (cursor?: string) => Promise<{ items: Item[]; next_cursor: string | null }>,
  most = Infinity,
): Promise<Item[]> {
  let page = await fetchPage();
  const items = [...page.items];
  while (page.next_cursor && items.length < most) {
    page = await fetchPage(page.next_cursor);
    items.push(...page.items);
  }
  return items.slice(0, most);
}

/** Whether the server refused for good, as with a 404, rather than failed for now. */
export const isMissing = (error: unknown) => error instanceof ApiError && !error.transient;

/** Spread into an infinite query over a list that the server pages by cursor. */
export const BY_CURSOR = {
  initialPageParam: undefined as string | undefined,
  getNextPageParam: (page: { next_cursor: string | null }) => page.next_cursor,
};
