import { useQuery } from "@tanstack/react-query";
import { useId, type ComponentProps } from "react";
import { TextArea, TextField } from "@/ui/Fields";
import { poolFacets } from "./queries";

interface Value {
  value: string;
  onChange: (value: string) => void;
}

export function FactField({
  label = "Fact",
  hint,
  value,
  onChange,
}: Value & { label?: string; hint?: string }) {
  return (
    <TextArea
      label={label}
      hint={hint}
      placeholder="One sentence that stands on its own"
      autoFocus
      maxLength={4000}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}

const FACETS = { Subject: "subjects", Category: "categories" } as const;

type FacetFieldProps = Value &
  Pick<ComponentProps<typeof TextField>, "hint" | "optional"> & {
    label: keyof typeof FACETS;
    poolId: string;
  };

/** Takes any value, and suggests those that the pool already uses. */
export function FacetField({ poolId, onChange, ...field }: FacetFieldProps) {
  const id = useId();
  const { data: facets } = useQuery(poolFacets(poolId));
  return (
    <>
      <TextField
        {...field}
        list={id}
        maxLength={200}
        autoComplete="off"
        onChange={(event) => onChange(event.target.value)}
      />
      <datalist id={id}>
        {facets?.[FACETS[field.label]].map(({ value }) => (
          <option key={value} value={value} />
        ))}
      </datalist>
    </>
  );
}
