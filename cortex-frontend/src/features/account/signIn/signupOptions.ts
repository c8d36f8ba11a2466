import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";

export const signupOptions = queryOptions({
  queryKey: ["signup"],
  queryFn: () => unwrap(api.GET("/api/auth/signup")),
});
