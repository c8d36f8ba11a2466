/** The providers that a node can name. An org's id of null stands for the installation. */
import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";

const MODELS_FRESH_MS = 300_000;

/** The name by which the server knows the default provider. */
export const DEFAULT = "default";

export const byName = (name: string, org_id: string | null) => ({
  path: { name },
  query: { org_id },
});

export const allKinds = queryOptions({
  queryKey: ["provider-kinds"],
  queryFn: async () => (await unwrap(api.GET("/api/providers/kinds"))).items,
  staleTime: Infinity,
});

export const useKind = (kind?: string) => useQuery(allKinds).data?.find((it) => it.kind === kind);

/** The default first, then the installation's and the org's own. */
export const providersOf = (org_id: string | null) =>
  queryOptions({
    queryKey: ["providers", "list", org_id],
    queryFn: async () =>
      (await unwrap(api.GET("/api/providers", { params: { query: { org_id } } }))).items,
  });

export const modelsOf = (name: string, orgId: string | null) =>
  queryOptions({
    queryKey: ["providers", "models", orgId, name],
    queryFn: async () => {
      const params = byName(name, orgId);
      return (await unwrap(api.GET("/api/providers/{name}/models", { params }))).items;
    },
    staleTime: MODELS_FRESH_MS,
    retry: false,
  });

export const localOllama = queryOptions({
  queryKey: ["local-ollama"],
  queryFn: () => unwrap(api.GET("/api/providers/local-ollama")),
  retry: false,
});

export const modelRoles = queryOptions({
  queryKey: ["model-roles"],
  queryFn: async () => (await unwrap(api.GET("/api/model-roles"))).items,
});

export const refreshProviders = () => queryClient.invalidateQueries({ queryKey: ["providers"] });
