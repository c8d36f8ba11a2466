import { QueryClient } from "@tanstack/react-query";
import { ApiError } from "./client";

// A self-hosted Cortex is often on this machine, where being offline is no obstacle.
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
