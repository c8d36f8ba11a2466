import { useQuery } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { TextArea } from "@/shared/ui/Fields";
import { SuggestField } from "@/shared/ui/Suggestions";
import { poolFacets } from "../pools/queries";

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
  Pick<ComponentProps<typeof SuggestField>, "hint" | "optional"> & {
    label: keyof typeof FACETS;
    poolId: string;
  };

/** Takes any value, and suggests those that the pool already uses. */
export function FacetField({ poolId, ...field }: FacetFieldProps) {
  const { data: facets } = useQuery(poolFacets(poolId));
  const used = facets?.[FACETS[field.label]].map(({ value }) => value) ?? [];
  return <SuggestField {...field} suggestions={used} />;
}
