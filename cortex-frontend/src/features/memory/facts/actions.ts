import { api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { Memory, MemoryAction } from "@/shared/api/types";
import { countMemories } from "@/shared/format/format";
import { dropDraft, hasDraft } from "@/shared/ui/drafts";
import { toast, toastFailure } from "@/shared/ui/toasts";
import { useErasures } from "../pools/erasures";
import { refreshMemory } from "../pools/queries";

function changeAll(memories: Memory[], action: MemoryAction, category?: string) {
  const body = { ids: memories.map(({ id }) => id), action, category };
  return unwrap(api.POST("/api/memory/bulk", { body }));
}

function confirmation(verb: string, memories: Memory[]) {
  const detail = memories.length === 1 ? memories[0]?.text : undefined;
  return {
    key: "changed",
    tone: "memory",
    title: `${verb} ${countMemories(memories.length)}`,
    detail,
  } as const;
}

export const isActive = (memory: Memory) => memory.status === "active";

/** Leaves out those that are not active, so that Undo doesn't bring them back too. */
export async function retire(memories: Memory[]) {
  const active = memories.filter(isActive);
  await changeAll(active, "retire");
  await refreshMemory();
  const undo = () => restore(active).catch(toastFailure("Couldn’t undo that"));
  toast({ ...confirmation("Retired", active), undo });
}

export async function restore(memories: Memory[]) {
  await changeAll(memories, "restore");
  await refreshMemory();
  toast(confirmation("Restored", memories));
}

export async function confirmStillTrue(memories: Memory[]) {
  const active = memories.filter(isActive);
  await changeAll(active, "confirm");
  await refreshMemory();
  toast(confirmation("Confirmed", active));
}

export async function categorise(memories: Memory[], category: string) {
  await changeAll(memories, "categorize", category);
  await refreshMemory();
  toast(confirmation("Categorised", memories));
}

export async function erase(memories: Memory[]) {
  await changeAll(memories, "erase");
  for (const { id } of memories.filter(({ id }) => hasDraft(id))) dropDraft(id);
  await afterErasing(`Erased ${countMemories(memories.length)}`);
}

/** Drop this page's copies too, so that going back to a view can't show erased text. */
export async function afterErasing(title: string, detail?: string) {
  useErasures.setState((erasures) => erasures + 1);
  queryClient.removeQueries({ queryKey: ["memory"], type: "inactive" });
  toast({ key: "changed", tone: "memory", title, detail });
  await refreshMemory();
}
