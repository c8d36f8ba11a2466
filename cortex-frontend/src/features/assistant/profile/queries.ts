import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { ProfileValue } from "@/shared/api/types";

export const profile = queryOptions({
  queryKey: ["profile"],
  queryFn: async () => (await unwrap(api.GET("/v1/agent/profile"))).items,
  staleTime: 0,
});

export const assistantOverview = queryOptions({
  queryKey: ["assistant"],
  queryFn: () => unwrap(api.GET("/v1/agent")),
});

const refresh = () => queryClient.invalidateQueries({ queryKey: profile.queryKey });

export async function putEntry(key: string, body: ProfileValue) {
  // Slashes and dots would change the URL, and the server reads them as spaces anyway.
  const params = { path: { key: key.replace(/[/\\.]/g, " ") } };
  await api.PUT("/v1/agent/profile/{key}", { params, body });
  await refresh();
}

export async function deleteEntry(key: string) {
  await api.DELETE("/v1/agent/profile/{key}", { params: { path: { key } } });
  await refresh();
}
