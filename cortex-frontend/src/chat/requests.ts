/** The routes of one chat, which are all that this page calls. */
import { EventSourceParserStream } from "eventsource-parser/stream";
import createClient from "openapi-fetch";
import type { paths } from "@/shared/api/schema.gen";
import type { ReplyEvent, VisitorMessage } from "@/shared/api/types";

export const CHAT_ID = location.pathname.split("/")[2] ?? "";

const UNREACHABLE = "The chat can’t be reached. Check your connection and try again.";

export class Refusal extends Error {
  /** Zero when no answer came. */
  readonly status: number;

  constructor(status: number, message = UNREACHABLE) {
    super(message);
    this.status = status;
  }
}

export const statusOf = (error: unknown) => (error instanceof Refusal ? error.status : 0);

const api = createClient<paths>({
  baseUrl: location.origin,
  async fetch(request) {
    const response = await fetch(request).catch(() => {
      throw new Refusal(0);
    });
    if (response.ok) return response;
    // A proxy in front of Cortex answers in HTML.
    throw new Refusal(response.status, (await response.json().catch(() => ({}))).message);
  },
});

const params = { path: { chat_id: CHAT_ID } };
const as = (token: string) => ({ params, headers: { Authorization: `Bearer ${token}` } });
const bodyOf = async <Body>(call: Promise<{ data?: Body }>) => (await call).data as Body;

export const fetchInfo = () => bodyOf(api.GET("/api/chats/{chat_id}", { params }));

export const fetchToken = async () =>
  (await bodyOf(api.POST("/api/chats/{chat_id}/visitors", { params }))).token;

export async function fetchTurns(token: string) {
  const request = { ...as(token), params: { ...params, query: { limit: 200 } } };
  return (await bodyOf(api.GET("/api/chats/{chat_id}/messages", request))).items;
}

export const postMessage = (token: string, body: VisitorMessage) =>
  bodyOf(api.POST("/api/chats/{chat_id}/messages", { ...as(token), body }));

export function postFile(token: string, file: File) {
  const form = new FormData();
  form.set("file", file);
  const request = { ...as(token), body: { file: file.name }, bodySerializer: () => form };
  return bodyOf(api.POST("/api/chats/{chat_id}/attachments", request));
}

/** A reply's events from its first word. `EventSource` could not send the token. */
export async function* replyEvents(token: string, turn_id: string, signal: AbortSignal) {
  const { response } = await api.GET("/api/chats/{chat_id}/messages/{turn_id}/reply", {
    ...as(token),
    params: { path: { ...params.path, turn_id } },
    parseAs: "stream",
    signal,
  });
  const reader = response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  for (let read = await reader?.read(); read?.value; read = await reader?.read())
    yield JSON.parse(read.value.data) as ReplyEvent;
}
