import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { ProviderStatus } from "@/shared/api/types";

const DOWNLOAD_POLL_MS = 1_000;

export const providerStatus = queryOptions({
  queryKey: ["provider"],
  queryFn: () => unwrap(api.GET("/api/provider")),
  refetchInterval: ({ state }) =>
    state.data?.local.state === "preparing" ? DOWNLOAD_POLL_MS : false,
});

const MODELS_FRESH_MS = 300_000;

export const providerModels = queryOptions({
  queryKey: ["provider-models"],
  queryFn: async () => (await unwrap(api.GET("/api/provider/models"))).items,
  staleTime: MODELS_FRESH_MS,
  retry: false,
});

export function setProviderStatus(status: ProviderStatus) {
  void queryClient.invalidateQueries({ queryKey: providerModels.queryKey });
  queryClient.setQueryData(providerStatus.queryKey, status);
}

/** Refresh the status when a download starts: a run with no provider chosen picks the local one. */
export function noteDownload() {
  const { queryKey } = providerStatus;
  if (queryClient.getQueryData(queryKey)?.needs_choice) {
    void queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
  }
}

export const PROVIDER_NAMES: Record<ProviderStatus["kind"], string> = {
  groq: "Groq",
  compatible: "Compatible server",
  local: "Local model",
};

/** A few words for the model in use. A server that was given no model uses the first it lists. */
export function describeModel({ needs_choice, model, kind, base_url }: ProviderStatus): string {
  if (needs_choice) return "No model chosen";
  if (model || kind !== "compatible") return model ?? PROVIDER_NAMES[kind];
  return base_url && URL.canParse(base_url)
    ? `Model at ${new URL(base_url).host}`
    : "The server’s first model";
}
