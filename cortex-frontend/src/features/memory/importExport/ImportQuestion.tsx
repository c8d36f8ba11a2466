import { useState } from "react";
import type { Ambiguity } from "@/shared/api/client";
import { Button } from "@/shared/ui/Button";

const CHOICE_LABELS: Record<string, string> = {
  "date_order day_first": "Day first",
  "date_order month_first": "Month first",
  "subject_column none": "No column does",
};

interface QuestionProps {
  ambiguity: Ambiguity;
  onAnswer: (value: string) => void;
  onBack: () => void;
}

/** What the server asks about a file that reads in more than one way, with a preview of each. */
export function ImportQuestion({ ambiguity, onAnswer, onBack }: QuestionProps) {
  const { question, option, choices } = ambiguity;
  const [chosen, setChosen] = useState<string>();
  return (
    <form
      className="grid gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        if (chosen !== undefined) onAnswer(chosen);
      }}
    >
      <fieldset className="grid gap-2">
        <legend className="font-semibold">{question}</legend>
        <p className="text-muted">Nothing has been stored yet.</p>
        {choices.map(({ value, preview }, index) => (
          <label
            key={value}
            className="flex cursor-pointer gap-3 rounded-lg border px-3 py-2 hover:bg-wash has-checked:border-text"
          >
            <input
              type="radio"
              name={option}
              autoFocus={index === 0}
              checked={value === chosen}
              onChange={() => setChosen(value)}
              className="mt-1 self-start accent-text"
            />
            <span className="min-w-0">
              <span className="block font-medium">
                {CHOICE_LABELS[`${option} ${value}`] ?? value}
              </span>{" "}
              <span className="block whitespace-pre-wrap text-muted">{preview}</span>
            </span>
          </label>
        ))}
      </fieldset>
      <div className="flex justify-end gap-2">
        <Button variant="quiet" onClick={() => onBack()}>
          Back
        </Button>
        <Button type="submit" variant="primary" disabled={chosen === undefined}>
          Continue
        </Button>
      </div>
    </form>
  );
}
