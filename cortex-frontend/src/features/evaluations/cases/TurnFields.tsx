import { Plus } from "lucide-react";
import type { CaseTurn } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { TextArea } from "@/shared/ui/Fields";
import { CheckFields } from "./CheckFields";
import { NEW_CHECK } from "./drafts";
import { useRows } from "./useRows";

const MOST_CHECKS = 50;

/** What is said in one turn, and what must come of it. */
export function TurnFields(props: { turn: CaseTurn; onChange: (turn: CaseTurn) => void }) {
  const { turn, onChange } = props;
  const { checks, attachment_ids: files } = turn;
  const { keys, list, addButton, add, remove } = useRows(checks, (checks) =>
    onChange({ ...turn, checks }),
  );
  return (
    <>
      <TextArea
        label="Input"
        hint={files?.length ? `With ${count(files.length, "file")}.` : undefined}
        placeholder="Such as: How long do refunds take?"
        className="control field-sizing-content max-h-56 min-h-14"
        value={turn.input}
        onChange={({ target }) => onChange({ ...turn, input: target.value })}
      />
      <div className="grid grid-cols-1 gap-1.5">
        {checks.length > 0 && <p className="font-medium">What is expected</p>}
        <div ref={list} className="grid grid-cols-1 gap-1.5 empty:hidden">
          {checks.map((check, index) => (
            <CheckFields
              key={keys[index]}
              name={`Check ${index + 1}`}
              check={check}
              onChange={(check) => onChange({ ...turn, checks: checks.with(index, check) })}
              onRemove={() => remove(index)}
            />
          ))}
        </div>
        <Button
          ref={addButton}
          variant="quiet"
          className="-ml-2 justify-self-start"
          disabled={checks.length >= MOST_CHECKS}
          onClick={() => add(NEW_CHECK)}
        >
          <Plus className="size-3.5" /> Add check
        </Button>
      </div>
    </>
  );
}
