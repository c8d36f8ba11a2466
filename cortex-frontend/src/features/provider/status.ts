/** The default provider, which serves whatever names no other. */
import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { ProviderChoice, ProviderStatus } from "@/shared/api/types";
import { refreshProviders } from "./queries";

const DOWNLOAD_POLL_MS = 1_000;

export const providerStatus = queryOptions({
  queryKey: ["provider"],
  queryFn: () => unwrap(api.GET("/api/provider")),
  refetchInterval: ({ state }) =>
    state.data?.local.state === "preparing" ? DOWNLOAD_POLL_MS : false,
});

function setStatus(status: ProviderStatus) {
  void refreshProviders();
  queryClient.setQueryData(providerStatus.queryKey, status);
}

export const chooseDefault = (body: ProviderChoice) =>
  unwrap(api.PUT("/api/provider", { body })).then(setStatus);

export const forgetDefault = () => unwrap(api.DELETE("/api/provider")).then(setStatus);

/** Refresh the status when a download starts: a run with no provider chosen picks the local one. */
export function noteDownload() {
  const { queryKey } = providerStatus;
  if (queryClient.getQueryData(queryKey)?.needs_choice) {
    void queryClient.invalidateQueries({ queryKey }, { cancelRefetch: false });
  }
}

/** A few words for the model in use. A server that was given no model uses the first it lists. */
export function describeModel({ needs_choice, model, base_url }: ProviderStatus): string {
  if (needs_choice) return "No model chosen";
  if (model) return model;
  return base_url && URL.canParse(base_url)
    ? `Model at ${new URL(base_url).host}`
    : "The server’s first model";
}
