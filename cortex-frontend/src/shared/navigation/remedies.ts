import { USAGE_PATH } from "./paths";

export interface Remedy {
  href: string;
  label: string;
}

/** The page on which a refusal can be put right, if there is one. */
export function remedyFor(error: unknown): Remedy | undefined {
  if (error instanceof Error && "code" in error && error.code === "budget_spent")
    return { href: USAGE_PATH, label: "Open Usage" };
}
