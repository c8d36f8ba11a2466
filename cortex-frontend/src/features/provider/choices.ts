/** The provider and model that a node or a role asks for. */
import type { ListedProvider, ModelChoice } from "@/shared/api/types";
import { DEFAULT } from "./queries";

/** As a memory model's name, it gives that work to the local model. */
export const LOCAL_MEMORY = "local";

const keyOf = (name?: string | null) => name?.trim().toLowerCase() || DEFAULT;

export const isDefault = (name?: string | null) => keyOf(name) === DEFAULT;

/** As the server finds it: in any case, and an org's own before the installation's. */
export function findProvider(providers: ListedProvider[], name?: string | null) {
  const named = providers.filter((provider) => keyOf(provider.name) === keyOf(name));
  return named.find(({ org_id }) => org_id !== null) ?? named[0];
}

/** Such as "Claude · claude-sonnet-5-5". The default provider goes unsaid. */
export const describeChoice = ({ provider, model }: ModelChoice) =>
  [!isDefault(provider) && provider, model].filter(Boolean).join(" · ");
