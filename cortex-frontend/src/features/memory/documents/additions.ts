/** Files on their way into pools. They go on when the page that they were dropped on closes. */
import { create } from "zustand";
import { useShallow } from "zustand/shallow";
import { reasonFor } from "@/features/files/uploads";
import { ApiError } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import { useSession } from "@/shared/api/session";
import type { DocumentReport } from "@/shared/api/types";
import { toast } from "@/shared/ui/toasts";
import { refreshMemory } from "../pools/queries";
import { putDocument, type DocumentFile } from "./putDocument";
import { describeReport } from "./wording";

export interface Addition extends DocumentFile {
  id: number;
  /** One that is done stays only if part of it was left out, or it removed something. */
  state: "queued" | "sending" | "done" | "refused";
  report?: DocumentReport;
  /** Why it was refused, in a sentence that names the file. */
  reason?: string;
  canRetry?: boolean;
}

export const useAdditions = create<Addition[]>(() => []);

export const useAdditionsTo = (poolId: string) =>
  useAdditions(useShallow((all) => all.filter((one) => one.poolId === poolId)));

export const isUnderWay = ({ state }: Addition) => state === "queued" || state === "sending";

let made = 0;
// One at a time: embedding is the slow part, and two files of one name must keep their order.
let sending: { id: number; stop: AbortController } | undefined;

const update = (change: (all: Addition[]) => Addition[]) => useAdditions.setState(change, true);

const change = (id: number, fields: Partial<Addition>) =>
  update((all) => all.map((one) => (one.id === id ? { ...one, ...fields } : one)));

export function addDocuments(poolId: string, files: File[], subject?: string) {
  const added = files.map((file): Addition => ({
    id: ++made,
    poolId,
    file,
    subject,
    state: "queued",
  }));
  const isOutdated = (one: Addition) =>
    one.poolId === poolId && !isUnderWay(one) && files.some(({ name }) => name === one.file.name);
  update((all) => [...all.filter((one) => !isOutdated(one)), ...added]);
  void advance();
}

export function sendAgain({ id }: Addition) {
  change(id, { state: "queued", report: undefined });
  void advance();
}

/** Also stops those that are under way. */
export function dismiss(...unwanted: Addition[]) {
  const ids = new Set(unwanted.map(({ id }) => id));
  update((all) => all.filter(({ id }) => !ids.has(id)));
  if (sending && ids.has(sending.id)) sending.stop.abort();
}

async function advance() {
  const next = useAdditions.getState().find(({ state }) => state === "queued");
  if (sending || !next) return;
  sending = { id: next.id, stop: new AbortController() };
  await store(next, sending.stop.signal);
  sending = undefined;
  void refreshMemory();
  if (!useAdditions.getState().some(isUnderWay))
    void queryClient.invalidateQueries({ queryKey: ["citations"] });
  void advance();
}

async function store(addition: Addition, signal: AbortSignal) {
  const { id, file, poolId } = addition;
  change(id, { state: "sending" });
  try {
    const report = await putDocument(addition, signal, (report) => change(id, { report }));
    toast({ key: `documents:${poolId}`, tone: "memory", ...describeReport(file.name, report) });
    if (report.left_out.length + report.removed.length > 0) change(id, { state: "done", report });
    else dismiss(addition);
  } catch (error) {
    change(id, {
      state: "refused",
      reason: reasonFor(file, error),
      canRetry: error instanceof ApiError && error.transient,
    });
  }
}

addEventListener("beforeunload", (event) => {
  if (useSession.getState().token && useAdditions.getState().some(isUnderWay))
    event.preventDefault();
});
