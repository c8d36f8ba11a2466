import type { KindInfo, ListedProvider, ProviderChoice, ProviderStatus } from "@/shared/api/types";

/** Only the default provider has a status, and with it a memory model. */
export type SavedProvider = ListedProvider & Partial<ProviderStatus>;

/** The provider form's fields, as typed. */
export interface ProviderDraft {
  /** Empty until one is chosen. */
  kind: string;
  baseUrl: string;
  apiKey: string;
  model: string;
  memoryModel: string;
  visionModel: string;
  contextTokens: string;
}

/** Settings carry over only for the kind they were made for. */
export function draftFor(kind: string, saved?: SavedProvider): ProviderDraft {
  const current = kind === saved?.kind ? saved : undefined;
  return {
    kind,
    baseUrl: current?.base_url ?? "",
    apiKey: "",
    model: current?.model ?? "",
    memoryModel: current?.memory_model ?? "",
    visionModel: current?.vision_model ?? "",
    contextTokens: String(current?.context_tokens ?? ""),
  };
}

export function toChoice(draft: ProviderDraft, info?: KindInfo): ProviderChoice {
  const { kind } = draft;
  if (info?.is_local) return { kind };
  return {
    kind,
    base_url: draft.baseUrl,
    api_key: draft.apiKey.trim() || undefined,
    model: draft.model,
    memory_model: draft.memoryModel,
    vision_model: draft.visionModel,
    context_tokens: Number(draft.contextTokens) || undefined,
  };
}

/** Whether leaving the key empty keeps the one in use. The server sends a key to one address only. */
export const keepsKey = (draft: ProviderDraft, saved?: SavedProvider) =>
  !!saved?.has_key && draft.kind === saved.kind && draft.baseUrl.trim() === (saved.base_url ?? "");
