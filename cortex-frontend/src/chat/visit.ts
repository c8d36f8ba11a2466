/** One visitor's conversation, and what they can do in it. */
import { create } from "zustand";
import type { ChatInfo, VisitorTurn } from "@/shared/api/types";
import { messageOf } from "@/shared/format/format";
import { browserZone } from "@/shared/format/timeZones";
import { followReply, isUnderWay, type ShownTurn } from "./followReply";
import { fetchInfo, fetchToken, fetchTurns, postFile, postMessage, statusOf } from "./requests";
import { anonymousToken, lastDismissed } from "./storage";

interface Visit {
  state: "loading" | "open" | "closed" | "signedOut" | "unreachable";
  info?: ChatInfo;
  turns: ShownTurn[];
  draft: string;
  files: File[];
  /** The text that is on its way to the server. */
  outgoing?: string;
  error?: string;
}

export const useVisit = create<Visit>(() => ({
  state: "loading",
  turns: [],
  draft: "",
  files: [],
}));

/** The token that the site signed, which is never stored. */
let signedToken: string | undefined;
/** Aborted when the conversation on screen is left. */
let current = new AbortController();
/** So that a message that is refused and sent again does not upload its files twice. */
let uploaded = new WeakMap<File, string>();

function leaveConversation() {
  current.abort();
  current = new AbortController();
  return current.signal;
}

export async function arrive(token?: string) {
  const signal = leaveConversation();
  signedToken = token;
  uploaded = new WeakMap();
  useVisit.setState(useVisit.getInitialState(), true);
  try {
    const info = await fetchInfo();
    if (signal.aborted) return;
    useVisit.setState({ info });
    if (info.signed_users_only && !token) return useVisit.setState({ state: "signedOut" });
    const turns = await history();
    if (signal.aborted) return;
    useVisit.setState({ state: "open", turns });
    for (const turn of turns.filter(isUnderWay)) follow(turn, signal);
  } catch (error) {
    if (!signal.aborted)
      useVisit.setState({ state: stateAfter(error) ?? "unreachable", error: messageOf(error) });
  }
}

export const tryAgain = () => arrive(signedToken);

function stateAfter(error: unknown): Visit["state"] | undefined {
  if (statusOf(error) === 404) return "closed";
  if (statusOf(error) === 401) return "signedOut";
}

async function history(): Promise<VisitorTurn[]> {
  const token = signedToken ?? anonymousToken.get();
  if (!token) return [];
  try {
    const turns = await fetchTurns(token);
    return turns.at(-1)?.id === lastDismissed.get() ? [] : turns;
  } catch (error) {
    if (signedToken || statusOf(error) !== 401) throw error;
    anonymousToken.set(""); // It has expired, so they come as a new visitor.
    return [];
  }
}

async function admit(): Promise<string> {
  if (!signedToken && !anonymousToken.get()) anonymousToken.set(await fetchToken());
  return signedToken ?? anonymousToken.get();
}

function follow(asked: VisitorTurn, signal: AbortSignal) {
  const show = (turn: ShownTurn) =>
    useVisit.setState(({ turns }) => ({
      turns: turns.map((shown) => (shown.id === turn.id ? turn : shown)),
    }));
  followReply(signedToken ?? anonymousToken.get(), asked, signal, show).catch(() => {
    if (!signal.aborted) void tryAgain(); // Arriving again finds out what has changed.
  });
}

export async function send() {
  const { draft, files, turns, outgoing } = useVisit.getState();
  const [text, { signal }, fileIds] = [draft.trim(), current, uploaded];
  if (!text || outgoing) return;
  useVisit.setState({ outgoing: text, draft: "", error: undefined });
  try {
    const token = await admit();
    for (const file of files)
      if (!fileIds.has(file)) fileIds.set(file, (await postFile(token, file)).id);
    const turn = await postMessage(token, {
      text,
      attachment_ids: files.flatMap((file) => fileIds.get(file) ?? []),
      time_zone: browserZone(),
      start_over: turns.length === 0,
    });
    if (signal.aborted) return;
    useVisit.setState((now) => ({ turns: [...now.turns, turn], files: [], outgoing: undefined }));
    follow(turn, signal);
  } catch (error) {
    if (signal.aborted) return;
    useVisit.setState((now) => ({
      state: stateAfter(error) ?? "open",
      error: messageOf(error),
      draft: `${text}\n${now.draft}`.trim(),
      outgoing: undefined,
    }));
  }
}

export function startOver() {
  const { turns, outgoing } = useVisit.getState();
  const last = turns.at(-1);
  if (!last || outgoing) return;
  leaveConversation();
  lastDismissed.set(last.id);
  useVisit.setState({ turns: [], error: undefined });
}
