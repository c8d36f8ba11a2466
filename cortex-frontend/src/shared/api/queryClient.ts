import { QueryClient } from "@tanstack/react-query";
import { ApiError } from "./client";

// Cortex may run on this machine, so requests go out even when the browser is offline.
const networkMode = "always";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode,
      staleTime: 5_000,
      retry: (failures, error) => failures < 2 && error instanceof ApiError && error.transient,
    },
    mutations: { networkMode },
  },
});
