import { queryOptions, useQuery } from "@tanstack/react-query";
import { allPages, api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import { mayEdit } from "./roles";
import { useOrgId } from "./workspace";

export const byOrg = (id: string) => ({ path: { org_id: id } });

export const allOrgs = queryOptions({
  queryKey: ["orgs"],
  queryFn: () =>
    allPages((cursor) => unwrap(api.GET("/api/orgs", { params: { query: { cursor } } }))),
});

export const useOrg = (id: string | null) => useQuery(allOrgs).data?.find((org) => org.id === id);

/** Whether new canvases and pools can be made in the chosen workspace. */
export function useMayCreate() {
  const orgId = useOrgId();
  const org = useOrg(orgId);
  return orgId === null || mayEdit(org);
}

export const refreshOrgs = () => queryClient.invalidateQueries({ queryKey: allOrgs.queryKey });

/** After joining, leaving or a change of role, any list may hold more or less. */
export const refreshAccess = () =>
  Promise.all(
    ["orgs", "canvases", "memory", "approvals"].map((key) =>
      queryClient.invalidateQueries({ queryKey: [key] }),
    ),
  );
