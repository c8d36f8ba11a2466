import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { ProfileEntry } from "@/shared/api/types";
import { formatDate } from "@/shared/format/format";
import { Button, IconButton } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { TextArea, TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { deleteEntry, putEntry } from "./queries";

const nameOf = ({ key }: ProfileEntry) => key.replaceAll("_", " ");
const percentOf = ({ confidence }: ProfileEntry) => Math.round(confidence * 100);

export function ProfileEntries({ entries }: { entries: ProfileEntry[] }) {
  const [editing, setEditing] = useState<{ entry?: ProfileEntry }>();
  const [deleting, setDeleting] = useState<ProfileEntry>();
  return (
    <Card
      title="Profile"
      description="The assistant is given these with every message."
      action={
        <Button onClick={() => setEditing({})}>
          <Plus className="size-3.5" /> Add a value
        </Button>
      }
    >
      {entries.length === 0 ? (
        <p className="rounded-lg border border-dashed p-4 text-center text-muted">
          Nothing yet. Add what it should always know, such as your role or how you sign off.
        </p>
      ) : (
        <ul aria-label="Values" className="divide-y rounded-lg border">
          {entries.map((entry) => (
            <li key={entry.key} className="flex items-center py-2 pr-1.5 pl-3">
              <div className="grid min-w-0 flex-1 gap-x-4 sm:grid-cols-[10rem_minmax(0,1fr)]">
                <p className="font-medium first-letter:uppercase sm:row-span-2">{nameOf(entry)}</p>
                <p className="line-clamp-4 whitespace-pre-wrap">{entry.value}</p>
                <p className="text-sm text-muted">
                  From {entry.source === "user" ? "you" : `“${entry.source}”`} · {percentOf(entry)}%
                  sure · {formatDate(entry.updated_at)}
                </p>
              </div>
              <IconButton label={`Edit ${nameOf(entry)}`} onClick={() => setEditing({ entry })}>
                <Pencil className="size-3.5" />
              </IconButton>
              <IconButton label={`Delete ${nameOf(entry)}`} onClick={() => setDeleting(entry)}>
                <Trash2 className="size-3.5" />
              </IconButton>
            </li>
          ))}
        </ul>
      )}
      {editing && <Editor entry={editing.entry} onClose={() => setEditing(undefined)} />}
      {deleting && (
        <FormDialog
          title={`Delete “${nameOf(deleting)}”?`}
          description="It leaves your profile. Memories that say the same stay in the pool."
          action="Delete"
          destructive
          submit={() => deleteEntry(deleting.key)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </Card>
  );
}

function Editor({ entry, onClose }: { entry?: ProfileEntry; onClose: () => void }) {
  const [key, setKey] = useState(entry?.key ?? "");
  const [value, setValue] = useState(entry?.value ?? "");
  const [percent, setPercent] = useState(String(entry ? percentOf(entry) : 100));
  return (
    <FormDialog
      title={entry ? `Edit “${nameOf(entry)}”` : "Add a value"}
      description={entry ? "Its source becomes you." : "It replaces any value with the same key."}
      action="Save"
      incomplete={!key.trim() || !value.trim()}
      submit={() => putEntry(key, { value, confidence: Number(percent) / 100 })}
      onClose={onClose}
    >
      {!entry && (
        <TextField
          label="Key"
          placeholder="Such as “role”"
          maxLength={100}
          value={key}
          onChange={({ target }) => setKey(target.value)}
        />
      )}
      <TextArea
        label="Value"
        maxLength={2_000}
        value={value}
        onChange={({ target }) => setValue(target.value)}
      />
      <TextField
        label="Confidence"
        hint="In per cent."
        type="number"
        required
        min={0}
        max={100}
        value={percent}
        onChange={({ target }) => setPercent(target.value)}
      />
    </FormDialog>
  );
}
