/** Fields that report only valid values. Invalid text stays on screen with an error. */
import { useState, type ComponentProps } from "react";
import { TextField } from "./Fields";

type Shared = Omit<ComponentProps<typeof TextField>, "value" | "onChange">;

interface DraftFieldProps extends Shared {
  value: string;
  faultIn: (text: string) => string | undefined;
  /** The value that a text stands for, when several texts mean the same. */
  tidy?: (text: string) => string;
  onChange: (value: string) => void;
}

/** Keeps text as it was typed until the value changes from elsewhere, as in an undo. */
export function useTyped(shown: string) {
  const [typed, setTyped] = useState<{ text: string; over: string }>();
  if (typed && typed.over !== shown) setTyped(undefined);
  return [typed?.text ?? shown, (text: string, over: string) => setTyped({ text, over })] as const;
}

export function DraftField({
  value,
  faultIn,
  tidy = (text) => text.trim(),
  onChange,
  ...props
}: DraftFieldProps) {
  const [text, keep] = useTyped(value);

  return (
    <TextField
      {...props}
      value={text}
      error={faultIn(text.trim())}
      onChange={({ target: { value: typed } }) => {
        const next = faultIn(typed.trim()) ? value : tidy(typed);
        keep(typed, next);
        if (next !== value) onChange(next);
      }}
    />
  );
}

interface NumberFieldProps extends Shared {
  value?: number | null;
  min: number;
  max: number;
  fractions?: boolean;
  /** Undefined when the field is emptied. */
  onChange: (value?: number) => void;
}

const read = (text: string) => Number(text.replace(/^(\d*),(\d{1,2})$/, "$1.$2"));

export function NumberField({ value, min, max, fractions, onChange, ...props }: NumberFieldProps) {
  function faultIn(text: string) {
    const number = read(text);
    const fits = number >= min && number <= max && (fractions || Number.isInteger(number));
    if (text === "" || fits) return undefined;
    return `Enter a ${fractions ? "" : "whole "}number from ${min} to ${max}.`;
  }

  return (
    <DraftField
      {...props}
      inputMode={fractions ? "decimal" : "numeric"}
      value={String(value ?? "")}
      faultIn={faultIn}
      tidy={(text) => text.trim() && String(read(text.trim()))}
      onChange={(text) => onChange(text ? Number(text) : undefined)}
    />
  );
}
