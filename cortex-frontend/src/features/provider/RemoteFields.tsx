import type { ChangeEvent } from "react";
import { Select, TextField } from "@/shared/ui/Fields";
import type { ProviderDraft } from "./draft";

interface FieldsProps {
  draft: ProviderDraft;
  onChange: (change: Partial<ProviderDraft>) => void;
}

export function ConnectionFields({
  draft,
  keepsKey,
  onChange,
}: FieldsProps & { keepsKey: boolean }) {
  const groq = draft.kind === "groq";
  return (
    <>
      {!groq && (
        <TextField
          label="Server address"
          type="url"
          required
          placeholder="http://localhost:11434/v1"
          hint="An OpenAI-compatible address, /v1 included, as the Cortex server reaches it."
          value={draft.baseUrl}
          onChange={(event) => onChange({ baseUrl: event.target.value })}
        />
      )}
      <TextField
        label="API key"
        type="password"
        // Browsers ignore "off" here, and would fill in the account's own password.
        autoComplete="new-password"
        optional={!groq}
        required={groq && !keepsKey}
        placeholder={keepsKey ? "Leave empty to keep the key in use" : groq ? "gsk_…" : undefined}
        hint={
          <>
            Stored encrypted, and never shown again.{" "}
            {groq && (
              <a
                href="https://console.groq.com/keys"
                target="_blank"
                rel="noreferrer"
                className="text-text underline underline-offset-2"
              >
                Get a Groq key
              </a>
            )}
          </>
        }
        value={draft.apiKey}
        onChange={(event) => onChange({ apiKey: event.target.value })}
      />
    </>
  );
}

/** Typed by hand until a test has listed the provider's models. */
export function ModelFields({ draft, models, onChange }: FieldsProps & { models: string[] }) {
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <ModelField
        label="Agent model"
        hint="Writes the agents’ answers."
        models={models}
        value={draft.model}
        onChange={(model) => onChange({ model })}
      />
      <ModelField
        label="Memory model"
        hint="Extracts facts and judges conflicts. “local” is the local model: a 1.9 GB download that needs about 4 GB of memory."
        models={models.length > 0 ? [...models, "local"] : []}
        value={draft.memoryModel}
        onChange={(memoryModel) => onChange({ memoryModel })}
      />
      <ModelField
        label="Vision model"
        hint="Answers in runs that have an image."
        unset={draft.kind === "groq" ? undefined : "None"}
        models={models}
        value={draft.visionModel}
        onChange={(visionModel) => onChange({ visionModel })}
      />
    </div>
  );
}

interface ModelFieldProps {
  label: string;
  hint: string;
  /** What an empty field means. */
  unset?: string;
  models: string[];
  value: string;
  onChange: (model: string) => void;
}

function ModelField({ models, unset = "Automatic", onChange, ...rest }: ModelFieldProps) {
  const props = {
    ...rest,
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      onChange(event.target.value),
  };
  if (models.length === 0)
    return <TextField placeholder={`${unset}; test to list models`} {...props} />;
  return (
    <Select {...props}>
      {[...new Set(["", ...models, rest.value])].map((model) => (
        <option key={model} value={model}>
          {model || unset}
        </option>
      ))}
    </Select>
  );
}
