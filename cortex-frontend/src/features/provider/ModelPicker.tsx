import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { ModelChoice, RoleChoice } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Select } from "@/shared/ui/Fields";
import { SuggestField } from "@/shared/ui/Suggestions";
import { findProvider, isDefault, LOCAL_MEMORY } from "./choices";
import { DEFAULT, modelsOf, providersOf, useKind } from "./queries";
import { providerStatus } from "./status";

interface PickerProps<Choice> {
  /** The org whose own providers are offered too. */
  orgId: string | null;
  /** For the memory work, which has a model of its own to fall to, and may take the local one. */
  forMemory?: boolean;
  value: Choice;
  /** Given the fields that change. Undefined stands for the default. */
  onChange: (change: Choice) => void;
}

/** A provider and a model, and optionally another pair for when those fail. */
export function ModelPicker(props: PickerProps<RoleChoice>) {
  const { orgId, value, onChange } = props;
  const { fallback } = value;
  return (
    <div className="grid grid-cols-1 gap-3">
      <ChoiceFields
        {...props}
        labels={["Provider", "Model"]}
        // One button for both, so that keyboard focus stays put when it changes.
        aside={
          <Button
            variant="quiet"
            className="-my-0.5 -mr-2 h-6! text-sm font-normal"
            onClick={() => onChange({ fallback: fallback ? undefined : {} })}
          >
            {fallback ? "Remove fallback" : "Add fallback"}
          </Button>
        }
      />
      {fallback && (
        <div className="grid grid-cols-1 gap-3 rounded-xl border bg-canvas p-3">
          <ChoiceFields
            orgId={orgId}
            labels={["Fallback provider", "Fallback model"]}
            value={fallback}
            onChange={(change) => onChange({ fallback: { ...fallback, ...change } })}
          />
          <p className="-mt-1.5 text-sm text-muted">It answers when the first choice fails.</p>
        </div>
      )}
    </div>
  );
}

interface ChoiceFieldsProps extends PickerProps<ModelChoice> {
  labels: [provider: string, model: string];
  aside?: ReactNode;
}

export function ChoiceFields({
  orgId,
  forMemory,
  labels,
  aside,
  value,
  onChange,
}: ChoiceFieldsProps) {
  const { data: providers = [], isSuccess, error } = useQuery(providersOf(orgId));
  const status = useQuery(providerStatus).data;
  const chosen = findProvider(providers, value.provider);
  const kind = useKind(chosen?.kind);
  const defaultKind = useKind(status?.needs_choice ? undefined : status?.kind);
  const { data: models = [] } = useQuery({
    ...modelsOf(chosen?.name ?? value.provider ?? DEFAULT, orgId),
    enabled: chosen !== undefined,
  });

  const named = providers.filter((it) => !it.is_default && it === findProvider(providers, it.name));
  const name = isDefault(value.provider) ? "" : (chosen?.name ?? value.provider ?? "");
  const isMissing = isSuccess && name !== "" && !chosen;
  const usual = (forMemory && !name && status?.memory_model) || chosen?.model;

  return (
    <>
      {(named.length > 0 || name) && (
        <Select
          label={labels[0]}
          error={isMissing ? "It isn’t set up here. Add it, or choose another." : error?.message}
          value={name}
          // One provider's model means nothing to another.
          onChange={({ target }) =>
            onChange({ provider: target.value || undefined, model: undefined })
          }
        >
          <option value="">Default{defaultKind && ` (${defaultKind.title})`}</option>
          {named.map((provider) => (
            <option key={provider.name} value={provider.name}>
              {provider.name}
            </option>
          ))}
          {name && !chosen && (
            <option value={name}>{isMissing ? `${name} (missing)` : name}</option>
          )}
        </Select>
      )}
      <SuggestField
        label={labels[1]}
        aside={aside}
        placeholder={usual ?? "The default model"}
        hint={kind?.is_local && "The local model answers, whatever is named here."}
        suggestions={forMemory ? [...models, LOCAL_MEMORY] : models}
        value={value.model ?? ""}
        onChange={(model) => onChange({ model: model || undefined })}
      />
    </>
  );
}
