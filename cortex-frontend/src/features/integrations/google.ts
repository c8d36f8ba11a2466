import { queryOptions } from "@tanstack/react-query";
import { allTools } from "@/features/tools/queries";
import { api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";

export const googleStatus = queryOptions({
  queryKey: ["google"],
  queryFn: () => unwrap(api.GET("/v1/agent/integrations/google")),
  staleTime: 0,
});

async function refresh() {
  void queryClient.invalidateQueries({ queryKey: allTools.queryKey });
  // Cancel a first request in flight, or its outdated answer would be kept.
  await queryClient.cancelQueries({ queryKey: googleStatus.queryKey });
  await queryClient.invalidateQueries({ queryKey: googleStatus.queryKey });
}

export async function leaveForGoogle() {
  location.assign((await unwrap(api.GET("/v1/agent/integrations/google/authorize"))).url);
}

/** Finish connecting with the query parameters that Google redirected back with. */
export async function finishConnecting(answer: URLSearchParams) {
  const [code, state, error] = ["code", "state", "error"].map((name) => answer.get(name));
  if (error === "access_denied")
    throw new Error("Google gave no access, so nothing has changed. You can try again.");
  if (error || !code || !state)
    throw new Error(`Google didn’t connect (${error?.slice(0, 60) ?? "no code"}). Try again.`);
  await api.POST("/v1/agent/integrations/google/connect", { body: { code, state } });
  await refresh();
}

export async function disconnect() {
  await api.DELETE("/v1/agent/integrations/google");
  await refresh();
}
