import { useState } from "react";
import type { KindInfo } from "@/shared/api/types";
import { TextField } from "@/shared/ui/Fields";
import { SuggestField } from "@/shared/ui/Suggestions";
import { LOCAL_MEMORY } from "./choices";
import { keepsKey, type ProviderDraft, type SavedProvider } from "./draft";

interface ProviderFieldsProps {
  kind: KindInfo;
  draft: ProviderDraft;
  saved?: SavedProvider;
  /** Those that the provider is known to serve. */
  models: string[];
  onChange: (change: Partial<ProviderDraft>) => void;
}

/** What a provider that is reached over the network has to be told. */
export function ProviderFields({ kind, draft, saved, models, onChange }: ProviderFieldsProps) {
  // A hosted vendor is at its usual address, unless a proxy stands in front of it.
  const isHosted = kind.needs_key && kind.usual_url !== "";
  const [showsMore, setShowsMore] = useState(isHosted && draft.baseUrl !== "");
  const keeps = keepsKey(draft, saved);

  const address = (
    <TextField
      label="Server address"
      type="url"
      required={!kind.usual_url}
      optional={Boolean(kind.usual_url)}
      maxLength={500}
      placeholder={kind.usual_url || kind.url_example}
      hint="As the Cortex server reaches it."
      value={draft.baseUrl}
      onChange={({ target }) => onChange({ baseUrl: target.value })}
    />
  );

  return (
    <>
      {!isHosted && address}
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        <TextField
          label="API key"
          type="password"
          // Browsers ignore "off" here, and would fill in the account's own password.
          autoComplete="new-password"
          optional={!kind.needs_key}
          required={kind.needs_key && !keeps}
          placeholder={keeps ? "Leave empty to keep the key in use" : undefined}
          hint="Stored encrypted, and never shown again."
          value={draft.apiKey}
          onChange={({ target }) => onChange({ apiKey: target.value })}
        />
        <SuggestField
          label="Model"
          required={kind.needs_model}
          optional={!kind.needs_model}
          placeholder={
            kind.needs_model
              ? "Your deployment’s name"
              : `Automatic${models.length > 0 ? "" : "; test to list models"}`
          }
          hint="Answers wherever no other is named."
          suggestions={models}
          value={draft.model}
          onChange={(model) => onChange({ model })}
        />
      </div>
      <details
        open={showsMore}
        onToggle={({ currentTarget }) => setShowsMore(currentTarget.open)}
        // The browser can only point at a faulty field that is in view.
        onInvalidCapture={({ currentTarget }) => (currentTarget.open = true)}
      >
        <summary className="w-fit rounded-xs text-muted">More settings</summary>
        <div className="mt-3 grid grid-cols-1 gap-3 sm:grid-cols-2">
          {isHosted && address}
          <SuggestField
            label="Vision model"
            optional
            placeholder={kind.sees_images ? "The same model" : undefined}
            hint="Answers in runs that have an image."
            suggestions={models}
            value={draft.visionModel}
            onChange={(visionModel) => onChange({ visionModel })}
          />
          <TextField
            label="Context length"
            type="number"
            optional
            min={1_000}
            max={100_000_000}
            placeholder="Automatic"
            hint="The tokens that one request may hold."
            value={draft.contextTokens}
            onChange={({ target }) => onChange({ contextTokens: target.value })}
          />
          {saved?.is_default && (
            <SuggestField
              label="Memory model"
              optional
              placeholder="Automatic"
              hint={`Extracts facts and judges conflicts. “${LOCAL_MEMORY}” is the local model, which needs a download and about 4 GB of memory.`}
              suggestions={[...models, LOCAL_MEMORY]}
              value={draft.memoryModel}
              onChange={(memoryModel) => onChange({ memoryModel })}
            />
          )}
        </div>
      </details>
    </>
  );
}
