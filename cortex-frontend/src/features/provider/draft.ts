import type { ProviderChoice, ProviderStatus } from "@/shared/api/types";

/** The provider form's fields, as typed. */
export interface ProviderDraft {
  kind: ProviderChoice["kind"];
  baseUrl: string;
  apiKey: string;
  model: string;
  memoryModel: string;
  visionModel: string;
}

/** Settings carry over only for the provider they were made for. */
export function draftFor(kind: ProviderDraft["kind"], status: ProviderStatus): ProviderDraft {
  const current = kind === status.kind ? status : undefined;
  return {
    kind,
    baseUrl: current?.base_url ?? "",
    apiKey: "",
    model: current?.model ?? "",
    memoryModel: current?.memory_model ?? "",
    visionModel: current?.vision_model ?? "",
  };
}

export function toChoice(draft: ProviderDraft): ProviderChoice {
  const { kind } = draft;
  if (kind === "local") return { kind };
  return {
    kind,
    base_url: kind === "compatible" ? draft.baseUrl : undefined,
    api_key: draft.apiKey.trim() || undefined,
    model: draft.model,
    memory_model: draft.memoryModel,
    vision_model: draft.visionModel,
  };
}

/** Whether leaving the key empty keeps the one in use. The server sends a key to one address only. */
export function keepsKey(draft: ProviderDraft, status: ProviderStatus): boolean {
  const sameAddress = draft.kind === "groq" || draft.baseUrl.trim() === status.base_url;
  return status.has_key && draft.kind === status.kind && sameAddress;
}
