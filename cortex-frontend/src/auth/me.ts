import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import type { User } from "@/api/types";

export const me = queryOptions({
  queryKey: ["me"],
  queryFn: () => unwrap(api.GET("/api/auth/me")),
});

/** As the server names people in runs, presence and the audit log. */
export const displayName = ({ name, email }: Pick<User, "name" | "email">) => name || email;

export const signupOptions = queryOptions({
  queryKey: ["signup"],
  queryFn: () => unwrap(api.GET("/api/auth/signup")),
});
