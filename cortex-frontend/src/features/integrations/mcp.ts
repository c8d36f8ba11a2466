import { queryOptions } from "@tanstack/react-query";
import { allTools } from "@/features/tools/queries";
import { api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { McpServer } from "@/shared/api/types";

const ONE = "/api/mcp/servers/{name}";

export const allServers = queryOptions({
  queryKey: ["mcp-servers"],
  queryFn: async () => (await unwrap(api.GET("/api/mcp/servers"))).items,
});

const named = (name: string) => ({ params: { path: { name } } });

const sent = (call: Promise<unknown>) =>
  call.finally(() => {
    void queryClient.invalidateQueries({ queryKey: allTools.queryKey });
    return queryClient.invalidateQueries({ queryKey: allServers.queryKey });
  });

export const addServer = (body: { name: string; url: string; headers: Record<string, string> }) =>
  sent(api.POST("/api/mcp/servers", { body }));

export const refreshServer = (name: string) => sent(api.POST(`${ONE}/refresh`, named(name)));

export const removeServer = (name: string) => sent(api.DELETE(ONE, named(name)));

/** The server takes the whole list, so this starts from the latest one and not a rendered one. */
export function markTool(name: string, tool: string, readOnly: boolean) {
  const isIt = (server: McpServer) => server.name === name;
  const { tools = [], read_only: marked = [] } =
    queryClient.getQueryData(allServers.queryKey)?.find(isIt) ?? {};
  const read_only = tools
    .map((listed) => listed.name)
    .filter((listed) => (listed === tool ? readOnly : marked.includes(listed)));
  return sent(api.PATCH(ONE, { ...named(name), body: { read_only } }));
}
