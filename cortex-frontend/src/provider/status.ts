import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { queryClient } from "@/api/queryClient";
import type { ProviderStatus } from "@/api/types";

const DOWNLOAD_POLL_MS = 1_000;

export const providerStatus = queryOptions({
  queryKey: ["provider"],
  queryFn: () => unwrap(api.GET("/api/provider")),
  refetchInterval: ({ state }) =>
    state.data?.local.state === "preparing" ? DOWNLOAD_POLL_MS : false,
});

export function setProviderStatus(status: ProviderStatus) {
  queryClient.setQueryData(providerStatus.queryKey, status);
}

export const PROVIDER_NAMES: Record<ProviderStatus["kind"], string> = {
  groq: "Groq",
  compatible: "Compatible server",
  local: "Local model",
};

export function modelInUse({ kind, model, local }: ProviderStatus): string {
  return kind === "local" ? local.name : (model ?? PROVIDER_NAMES[kind]);
}
