/** The chosen workspace: an org's id, or null for one's own things. Signing out forgets it. */
import { create } from "zustand";
import { useSession } from "@/shared/api/session";

const KEY = "cortex.workspace";

export const useWorkspace = create<{ orgId: string | null }>(() => ({
  orgId: localStorage.getItem(KEY) || null,
}));

export function chooseWorkspace(orgId: string | null) {
  // A canvas may finish loading while its owner signs out.
  if (useSession.getState().token) localStorage.setItem(KEY, orgId ?? "");
  useWorkspace.setState({ orgId });
}

export const hasChosenWorkspace = () => localStorage.getItem(KEY) !== null;

export const useOrgId = () => useWorkspace(({ orgId }) => orgId);

/** Those of a list that are in the chosen workspace. */
export function useInWorkspace<Thing extends { org_id: string | null }>(things?: Thing[]) {
  const orgId = useOrgId();
  return things?.filter(({ org_id }) => org_id === orgId);
}
