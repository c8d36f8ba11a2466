import { create } from "zustand";
import { queryClient } from "@/shared/api/queryClient";
import { allKinds, localOllama } from "./queries";
import { providerStatus } from "./status";

/** The action to start once the user has chosen a provider. */
export const useAwaitingProvider = create<{ start?: () => unknown }>(() => ({}));

/** Start something that needs a model, first asking the user to choose one if none is chosen. */
export async function withProvider(start: () => unknown) {
  // If the status can't be had, starting fails for the same reason and says so.
  const status = await queryClient
    .fetchQuery({ ...providerStatus, retry: false })
    .catch(() => undefined);
  if (!status?.needs_choice) return void (await start());
  // The dialog opens whole, so that no offer pushes the choices from under the pointer.
  if (status.can_change)
    await Promise.all([
      queryClient.prefetchQuery(allKinds),
      queryClient.prefetchQuery(localOllama),
    ]);
  useAwaitingProvider.setState({ start });
}
