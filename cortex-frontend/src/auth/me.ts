import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";

export const me = queryOptions({
  queryKey: ["me"],
  queryFn: () => unwrap(api.GET("/api/auth/me")),
});
