import { useInfiniteQuery, useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { create } from "zustand";
import { withProvider } from "@/features/provider/withProvider";
import { IDLE_POLL_MS, refreshThreads, refreshTurns, sendMessage, turnsOf } from "./queries";
import { stopWatching, useThreadRuns } from "./threadRuns";
import { isAtWork, isBehind, pendingApprovalsIn } from "./turns";

// No event says that a run has begun to wait, so the turns are polled for the reply.
const CATCH_UP_MS = 250;
const WORKING_POLL_MS = 2_000;
const MOST_SEEN = 100;

/** Set after the first message, so that the user is asked to choose a model only once. */
let wentAhead = false;

/** Unsent text by thread, which outlasts a visit to another page. */
const useDrafts = create<Map<string, string>>(() => new Map());
const setDraft = (id: string, text: string) =>
  useDrafts.setState((drafts) => new Map(drafts).set(id, text), true);
const draftOf = (id: string) => useDrafts.getState().get(id) ?? "";

export function useMessageDraft(id: string) {
  const draft = useDrafts((drafts) => drafts.get(id) ?? "");
  return [draft, (text: string) => setDraft(id, text)] as const;
}

export function useConversation(id: string, stored: boolean, onBegun: () => void) {
  const query = useInfiniteQuery({
    ...turnsOf(id),
    enabled: stored,
    refetchInterval: IDLE_POLL_MS,
  });
  const turns = query.data?.pages.flatMap((page) => page.items).reverse() ?? [];
  const behind = useThreadRuns((runs) =>
    turns.some((turn) => isBehind(turn, runs[turn.execution_id ?? ""])),
  );
  const pollMs = behind ? CATCH_UP_MS : turns.some(isAtWork) && WORKING_POLL_MS;
  const { refetch } = query;

  useEffect(() => {
    if (!pollMs) return;
    const read = () => void refetch({ cancelRefetch: false });
    if (pollMs === CATCH_UP_MS) read();
    const timer = setInterval(read, pollMs);
    return () => clearInterval(timer);
  }, [pollMs, refetch]);
  useEffect(() => stopWatching, []);

  const sending = useMutation({
    mutationFn: ({ text, seen }: { text: string; seen: string[]; after: number }) =>
      sendMessage(id, text, seen),
    onSuccess: onBegun,
    onError: (_, { text }) => setDraft(id, `${text}\n${draftOf(id)}`.trim()),
    onSettled() {
      void refreshTurns(id);
      void refreshThreads();
    },
  });
  const { isPending, variables } = sending;
  const isListed = turns.some((turn) => turn.id > (variables?.after ?? 0) && turn.text !== null);

  function send() {
    const seen = [...new Set(turns.flatMap(pendingApprovalsIn).map((approval) => approval.id))];
    function start() {
      wentAhead = true;
      // Read now, so that Enter pressed twice sends once.
      const text = draftOf(id).trim();
      if (!text) return;
      setDraft(id, "");
      const message = { text, seen: seen.slice(-MOST_SEEN), after: turns.at(-1)?.id ?? 0 };
      sending.mutate(message);
    }
    return wentAhead ? start() : withProvider(start);
  }

  return {
    query,
    turns,
    send,
    error: sending.error,
    /** The message on its way to the server. */
    outgoing: isPending && !isListed ? variables.text : undefined,
    replying: isPending || turns.at(-1)?.reply === null,
  };
}
