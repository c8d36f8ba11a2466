import { useQuery } from "@tanstack/react-query";
import { providerModels, providerStatus } from "@/features/provider/status";
import { SuggestField } from "@/shared/ui/Suggestions";

interface ModelFieldProps {
  value?: string | null;
  /** Undefined when the field is emptied. */
  onChange: (value?: string) => void;
}

export function ModelField({ value, onChange }: ModelFieldProps) {
  const { data: provider } = useQuery(providerStatus);
  const { data: models = [] } = useQuery(providerModels);
  return (
    <SuggestField
      label="Model"
      placeholder={provider?.model ?? "The default model"}
      hint={provider?.kind === "local" && "The local model answers, whatever is named here."}
      suggestions={models}
      value={value ?? ""}
      onChange={(model) => onChange(model || undefined)}
    />
  );
}
