import { clsx } from "clsx";
import { Database, MessageSquarePlus, Trash2, Wrench } from "lucide-react";
import { useState } from "react";
import type { CaseTurn, EvaluationCase, Graph } from "@/shared/api/types";
import { Button, IconButton } from "@/shared/ui/Button";
import { TextArea, TextField } from "@/shared/ui/Fields";
import { NEW_TURN } from "./drafts";
import { ToolAnswers, toolNames } from "./ToolAnswers";
import { TurnFields } from "./TurnFields";
import { useRows } from "./useRows";

const MOST_TURNS = 50;

interface CaseFieldsProps {
  graph: Graph;
  draft: EvaluationCase;
  onChange: (draft: EvaluationCase) => void;
}

/** An input and what is expected of it. The rest appears when it is asked for. */
export function CaseFields({ graph, draft, onChange }: CaseFieldsProps) {
  const { turns, memories, answers } = draft;
  const change = (part: Partial<EvaluationCase>) => onChange({ ...draft, ...part });
  const changeTurn = (index: number, turn: CaseTurn) => change({ turns: turns.with(index, turn) });
  const { keys, list, addButton, add, remove } = useRows(turns, (turns) => change({ turns }));
  const [tools] = useState(() => toolNames(graph, answers));
  const [showsAnswers, setShowsAnswers] = useState(Object.keys(answers).length > 0);
  const several = turns.length > 1;

  return (
    <>
      <div ref={list} className="grid grid-cols-1 gap-2">
        {turns.map((turn, index) => (
          <div
            key={keys[index]}
            role="group"
            aria-label={`Turn ${index + 1}`}
            className={clsx(
              "grid grid-cols-1 gap-3",
              several && "rounded-xl border bg-canvas px-3 py-1.5",
            )}
          >
            {several && (
              <div className="-mr-1.5 -mb-2 flex items-center gap-3 text-sm text-muted">
                <span className="flex-1">Turn {index + 1}</span>
                {index > 0 && (
                  <label
                    title="The person comes back, and only memory knows them"
                    className="flex items-center gap-2"
                  >
                    <input
                      type="checkbox"
                      className="accent-text"
                      checked={turn.new_conversation}
                      onChange={({ target }) =>
                        changeTurn(index, { ...turn, new_conversation: target.checked })
                      }
                    />
                    In a new conversation
                  </label>
                )}
                <IconButton label={`Remove turn ${index + 1}`} onClick={() => remove(index)}>
                  <Trash2 className="size-3.5" />
                </IconButton>
              </div>
            )}
            <TurnFields turn={turn} onChange={(turn) => changeTurn(index, turn)} />
          </div>
        ))}
      </div>
      {memories.length > 0 && (
        <TextArea
          label="Starting memories"
          hint="One fact to a line. The case knows them besides what your pools hold, which stay as they are."
          placeholder="Such as: Bo is on the Team plan."
          autoFocus={memories.join("") === ""}
          className="control field-sizing-content max-h-56 min-h-14"
          value={memories.join("\n")}
          onChange={({ target }) => change({ memories: target.value.split("\n") })}
        />
      )}
      {showsAnswers && (
        <ToolAnswers tools={tools} answers={answers} onChange={(answers) => change({ answers })} />
      )}
      <div className="flex flex-wrap gap-2">
        <Button ref={addButton} disabled={turns.length >= MOST_TURNS} onClick={() => add(NEW_TURN)}>
          <MessageSquarePlus className="size-3.5" /> Add turn
        </Button>
        {memories.length === 0 && (
          <Button onClick={() => change({ memories: [""] })}>
            <Database className="size-3.5" /> Add starting memories
          </Button>
        )}
        {!showsAnswers && Object.keys(tools).length > 0 && (
          <Button
            onClick={() => {
              addButton.current?.focus();
              setShowsAnswers(true);
            }}
          >
            <Wrench className="size-3.5" /> Give tool answers
          </Button>
        )}
      </div>
      <div className="mt-1 grid grid-cols-1 gap-3 border-t pt-4 sm:grid-cols-2">
        <TextField
          label="Name"
          optional
          placeholder="Otherwise its input"
          maxLength={100}
          value={draft.name}
          onChange={({ target }) => change({ name: target.value })}
        />
        <TextField
          label="Subject"
          optional
          placeholder="Whom it is about, such as: bo"
          maxLength={200}
          value={draft.subject ?? ""}
          onChange={({ target }) => change({ subject: target.value })}
        />
      </div>
    </>
  );
}
