import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";

export const apiKeys = queryOptions({
  queryKey: ["keys"],
  queryFn: async () => (await unwrap(api.GET("/api/keys"))).items,
});
