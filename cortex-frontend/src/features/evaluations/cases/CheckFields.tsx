import { SlidersHorizontal, X } from "lucide-react";
import { useState } from "react";
import type { Check } from "@/shared/api/types";
import { IconButton } from "@/shared/ui/Button";
import { CHECK_GROUPS, CHECKS } from "./checks";

interface CheckFieldsProps {
  /** Such as "Check 2". */
  name: string;
  check: Check;
  onChange: (check: Check) => void;
  onRemove: () => void;
}

export function CheckFields({ name, check, onChange, onRemove }: CheckFieldsProps) {
  const { on, example } = CHECKS[check.op];
  const [asked, setAsked] = useState(false);
  const showsOptions = asked || check.field !== null || check.match_case;

  function change(part: Partial<Check>) {
    setAsked(showsOptions);
    onChange({ ...check, ...part });
  }

  function choose(op: Check["op"]) {
    change(CHECKS[op].on === "memory" ? { op, field: null } : { op });
  }

  return (
    <div
      role="group"
      aria-label={name}
      className="grid grid-cols-[1fr_4rem] items-start gap-x-2 gap-y-1.5 sm:grid-cols-[13.5rem_1fr_4rem]"
    >
      <select
        aria-label="Kind of check"
        className="control h-8.5 max-sm:col-span-2"
        value={check.op}
        onChange={({ target }) => choose(target.value as Check["op"])}
      >
        {Object.entries(CHECK_GROUPS).map(([group, title]) => (
          <optgroup key={group} label={title}>
            {Object.entries(CHECKS)
              .filter(([, kind]) => kind.on === group)
              .map(([op, { words }]) => (
                <option key={op} value={op}>
                  {words}
                </option>
              ))}
          </optgroup>
        ))}
      </select>
      <textarea
        rows={1}
        aria-label="Expected"
        placeholder={`Such as: ${example}`}
        maxLength={20_000}
        className="control field-sizing-content max-h-40 resize-none"
        value={check.value}
        onChange={({ target }) => change({ value: target.value })}
      />
      <div className="flex justify-end">
        {!showsOptions && (
          <IconButton label="More options" onClick={() => setAsked(true)}>
            <SlidersHorizontal className="size-3.5" />
          </IconButton>
        )}
        <IconButton label="Remove check" onClick={onRemove}>
          <X className="size-3.5" />
        </IconButton>
      </div>
      {showsOptions && (
        <div className="col-span-full mb-1.5 flex flex-wrap items-center gap-x-5 gap-y-1 text-sm text-muted sm:pl-2.5">
          {on !== "memory" && (
            <label className="flex items-center gap-2 whitespace-nowrap">
              In the JSON field
              <input
                autoFocus={asked && !check.field}
                placeholder="Whole output"
                maxLength={200}
                className="control min-h-7! w-32! py-0.5! text-text"
                value={check.field ?? ""}
                onChange={({ target }) => change({ field: target.value || null })}
              />
            </label>
          )}
          {(on === "text" || on === "memory") && (
            <label className="flex h-7 items-center gap-2">
              <input
                type="checkbox"
                className="accent-text"
                checked={check.match_case}
                onChange={({ target }) => change({ match_case: target.checked })}
              />
              Capital letters matter
            </label>
          )}
        </div>
      )}
    </div>
  );
}
