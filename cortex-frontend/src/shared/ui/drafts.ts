/** Unsaved inline edits, kept in sessionStorage so that they survive leaving or reloading. */
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";

export const useDrafts = create<Record<string, unknown>>()(
  persist(() => ({}), { name: "cortex.drafts", storage: createJSONStorage(() => sessionStorage) }),
);

export const hasDraft = (id: string) => useDrafts.getState()[id] !== undefined;

export const dropDraft = (id: string) => void useDrafts.setState({ [id]: undefined });

/** The edit of the thing with this id. Undefined means that there is none. */
export function useDraft<Draft>(id: string) {
  const draft = useDrafts((drafts) => drafts[id] as Draft | undefined);
  return [draft, (next?: Draft) => void useDrafts.setState({ [id]: next })] as const;
}
