import { create } from "zustand";
import { queryClient } from "@/shared/api/queryClient";
import { providerStatus } from "./status";

/** What waits for the choice of a provider. */
export const useAwaitingProvider = create<{ start?: () => unknown }>(() => ({}));

/** Start something, asking first if it would begin a download that nobody has chosen. */
export async function withProvider(start: () => unknown) {
  // If the status can't be had, starting fails for the same reason and says so.
  const status = await queryClient
    .fetchQuery({ ...providerStatus, retry: false })
    .catch(() => undefined);
  if (status?.needs_choice) useAwaitingProvider.setState({ start });
  else await start();
}
