import { useQuery } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import type { Memory } from "@/shared/api/types";
import { TextArea } from "@/shared/ui/Fields";
import { SuggestField } from "@/shared/ui/Suggestions";
import { poolFacets } from "../pools/queries";

/** What the pages call a memory's fields. */
export const FIELD_LABELS = {
  text: "Fact",
  subject: "Subject",
  category: "Category",
  source: "Source",
  created_at: "Date",
  status: "Status",
} satisfies Partial<Record<keyof Memory, string>>;

/** The fields that a person types, as a form holds them. */
export const BLANK_MEMORY = { text: "", subject: "", category: "" } satisfies Partial<Memory>;
export type TypedMemory = typeof BLANK_MEMORY;

/** The fields that differ from `stored` once they are trimmed. */
export function changedIn(
  typed: TypedMemory,
  stored: Pick<Memory, keyof TypedMemory>,
): Partial<TypedMemory> {
  const names = Object.keys(BLANK_MEMORY) as (keyof TypedMemory)[];
  const changed = names.filter((name) => typed[name].trim() !== (stored[name] ?? ""));
  return Object.fromEntries(changed.map((name) => [name, typed[name].trim()]));
}

interface Value {
  value: string;
  onChange: (value: string) => void;
}

export function FactField({
  label = FIELD_LABELS.text,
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

const FACETS = { subject: "subjects", category: "categories" } as const;

type FacetFieldProps = Value &
  Pick<ComponentProps<typeof SuggestField>, "hint" | "optional"> & {
    field: keyof typeof FACETS;
    poolId: string;
  };

/** Takes any value, and suggests those that the pool already uses. */
export function FacetField({ poolId, field, ...props }: FacetFieldProps) {
  const { data: facets } = useQuery(poolFacets(poolId));
  const used = facets?.[FACETS[field]].map(({ value }) => value) ?? [];
  return <SuggestField {...props} label={FIELD_LABELS[field]} suggestions={used} />;
}

interface MemoryFieldsProps {
  poolId: string;
  isNew?: boolean;
  value: TypedMemory;
  onChange: (change: Partial<TypedMemory>) => void;
}

export function MemoryFields({ poolId, isNew, value, onChange }: MemoryFieldsProps) {
  const bound = (name: keyof TypedMemory) => ({
    value: value[name],
    onChange: (typed: string) => onChange({ [name]: typed }),
  });
  const reach = `${isNew ? "Whom it is about. " : ""}Without one, every run can recall it.`;
  return (
    <>
      <FactField
        hint={isNew ? undefined : "The earlier wording stays in its history."}
        {...bound("text")}
      />
      <FacetField field="subject" optional hint={reach} poolId={poolId} {...bound("subject")} />
      <FacetField field="category" optional={isNew} poolId={poolId} {...bound("category")} />
    </>
  );
}
