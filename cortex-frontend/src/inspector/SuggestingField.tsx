import { useQuery } from "@tanstack/react-query";
import { useId, type ComponentProps } from "react";
import { providerModels, providerStatus } from "@/provider/status";
import { TextField } from "@/ui/Fields";

interface SuggestingFieldProps extends Omit<
  ComponentProps<typeof TextField>,
  "value" | "onChange"
> {
  value?: string | null;
  suggestions: string[];
  /** Undefined when the field is emptied. */
  onChange: (value?: string) => void;
}

/** A name that can be chosen from a list or typed. */
export function SuggestingField({ value, suggestions, onChange, ...props }: SuggestingFieldProps) {
  const id = useId();
  return (
    <>
      <TextField
        {...props}
        list={id}
        maxLength={200}
        autoComplete="off"
        spellCheck={false}
        value={value ?? ""}
        onChange={({ target }) => onChange(target.value || undefined)}
      />
      <datalist id={id}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
    </>
  );
}

export function ModelField(props: Pick<SuggestingFieldProps, "value" | "onChange">) {
  const { data: provider } = useQuery(providerStatus);
  const { data: models = [] } = useQuery(providerModels);
  return (
    <SuggestingField
      {...props}
      label="Model"
      placeholder={provider?.model ?? "The default model"}
      hint={provider?.kind === "local" && "The local model answers, whatever is named here."}
      suggestions={models}
    />
  );
}
