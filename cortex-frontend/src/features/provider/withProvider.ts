import { create } from "zustand";
import { queryClient } from "@/shared/api/queryClient";
import { providerStatus } from "./status";

/** The action to start once the user has chosen a provider. */
export const useAwaitingProvider = create<{ start?: () => unknown }>(() => ({}));

/** Start something that needs a model, first asking the user to choose one if none is chosen. */
export async function withProvider(start: () => unknown) {
  // If the status can't be had, starting fails for the same reason and says so.
  const status = await queryClient
    .fetchQuery({ ...providerStatus, retry: false })
    .catch(() => undefined);
  if (status?.needs_choice) useAwaitingProvider.setState({ start });
  else await start();
}
