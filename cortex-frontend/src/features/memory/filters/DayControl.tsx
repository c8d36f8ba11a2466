import { clsx } from "clsx";
import { History } from "lucide-react";
import { useState } from "react";
import { LAST_DAY } from "@/shared/format/days";
import { formatDate } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { Button } from "@/shared/ui/Button";
import { TextField } from "@/shared/ui/Fields";
import { closeMenu, Menu } from "@/shared/ui/Menu";
import { chosenDay, type ChosenDay } from "./filters";

const SENSES = {
  as_of: { label: "Held on", meaning: "What was true then, as known today." },
  known_at: { label: "Believed on", meaning: "What Cortex took to be true then." },
};

const NO_DAY = { as_of: null, known_at: null };

export const describeDay = ({ sense, end }: ChosenDay) =>
  `${SENSES[sense].label} ${formatDate(end)}`;

/** Picks a day to view the pool as of. `heldOnly` leaves out "Believed on", which recall lacks. */
export function DayControl({ heldOnly }: { heldOnly?: boolean }) {
  const { params } = useAddress();
  const chosen = chosenDay(heldOnly ? { as_of: params.as_of } : params);
  return (
    <Menu
      worded
      label="Point in time"
      width={288}
      className={clsx(chosen && "border-text")}
      trigger={
        <>
          <History className="size-3.5 text-muted" />
          <span className={clsx(!chosen && "font-normal")}>
            {chosen ? describeDay(chosen) : "As of now"}
          </span>
        </>
      }
    >
      <DayFields chosen={chosen} heldOnly={heldOnly} />
    </Menu>
  );
}

function DayFields({ chosen, heldOnly }: { chosen?: ChosenDay; heldOnly?: boolean }) {
  const { change } = useAddress();
  const [sense, setSense] = useState(chosen?.sense ?? "as_of");
  const show = (sense: ChosenDay["sense"], day?: string) =>
    change({ ...NO_DAY, [sense]: day }, { replace: true });

  return (
    <div className="grid gap-3 p-2">
      {!heldOnly && (
        <div role="radiogroup" aria-label="Which facts" className="grid gap-2">
          {(["as_of", "known_at"] as const).map((option) => (
            <label key={option} className="flex cursor-pointer gap-2">
              <input
                type="radio"
                name="sense"
                className="mt-0.75 size-3.5 shrink-0 accent-text"
                checked={option === sense}
                onChange={() => {
                  setSense(option);
                  show(option, chosen?.day);
                }}
              />
              <span>
                <span className="block font-medium">{SENSES[option].label}</span>{" "}
                <span className="block text-sm text-muted">{SENSES[option].meaning}</span>
              </span>
            </label>
          ))}
        </div>
      )}
      <TextField
        label="Day"
        hint="Up to the end of that day, on your clock."
        type="date"
        max={LAST_DAY}
        // Uncontrolled, since a half-typed date has no value and would be wiped.
        defaultValue={chosen?.day}
        onChange={({ target }) => show(sense, target.value)}
      />
      {chosen && (
        <Button
          onClick={({ currentTarget }) => {
            closeMenu(currentTarget);
            change(NO_DAY);
          }}
        >
          Back to now
        </Button>
      )}
    </div>
  );
}
