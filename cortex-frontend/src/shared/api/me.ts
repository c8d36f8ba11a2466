import { queryOptions } from "@tanstack/react-query";
import { api, unwrap } from "./client";
import type { User } from "./types";

export const me = queryOptions({
  queryKey: ["me"],
  queryFn: () => unwrap(api.GET("/api/auth/me")),
});

/** As the server names people in runs, presence and the audit log. */
export const displayName = ({ name, email }: Pick<User, "name" | "email">) => name || email;
