import { useState, type ChangeEvent } from "react";
import type { Webhook } from "@/shared/api/types";
import { Select, TextArea, TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { Switch } from "@/shared/ui/Switch";
import { windowInWords, WINDOWS } from "./repeatWindows";

const NEW: Webhook = {
  kind: "webhook",
  input_template: null,
  subject_field: null,
  conversation_field: null,
  id_field: null,
  repeat_seconds: 0,
  trusted: false,
  wait: false,
  callback_url: null,
};

type TextName = "input_template" | `${"subject" | "conversation" | "id"}_field` | "callback_url";

interface WebhookFormProps {
  stored?: Webhook;
  save: (webhook: Webhook) => Promise<unknown>;
  onClose: () => void;
}

export function WebhookForm({ stored, save, onClose }: WebhookFormProps) {
  const [draft, setDraft] = useState(stored ?? NEW);
  const windows = new Set([...WINDOWS, stored?.repeat_seconds ?? 0]);
  const text = (name: TextName) => ({
    optional: true,
    spellCheck: false,
    maxLength: 8_000,
    value: draft[name] ?? "",
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLTextAreaElement>) =>
      setDraft({ ...draft, [name]: target.value }),
  });

  return (
    <FormDialog
      narrow={false}
      title={stored ? "Edit webhook" : "Add a webhook"}
      description="Whoever has its secret can start runs as you. It takes JSON, a form or text."
      action="Save webhook"
      submit={() => save(draft)}
      onClose={onClose}
    >
      <TextArea
        label="Input template"
        placeholder="{{ticket.title}}: {{ticket.body}}"
        hint="Name the payload’s fields in double braces. Left empty, the whole payload is the input."
        {...text("input_template")}
      />
      <TextField
        label="Subject field"
        placeholder="customer.id"
        hint="The field that says whom a run is about. A payload without it is refused."
        {...text("subject_field")}
      />
      {!draft.subject_field?.trim() && (
        <Switch
          label="Trusted source"
          hint="What it sends becomes general memory, which every run can recall. Otherwise each run’s memories are kept apart."
          checked={draft.trusted}
          onChange={(trusted) => setDraft({ ...draft, trusted })}
        />
      )}
      <TextField
        label="Conversation field"
        placeholder="ticket.id"
        hint="Payloads with the same value there are turns of one conversation. Left empty, conversation_id is used if they have it."
        {...text("conversation_field")}
      />
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-2">
        <TextField
          label="Id field"
          placeholder="event.id"
          hint="An id that was seen before starts nothing."
          {...text("id_field")}
        />
        <Select
          label="Repeat window"
          hint="Or, with no id, the same body within this time."
          value={draft.repeat_seconds}
          onChange={({ target }) => setDraft({ ...draft, repeat_seconds: Number(target.value) })}
        >
          {[...windows]
            .sort((a, b) => a - b)
            .map((seconds) => (
              <option key={seconds} value={seconds}>
                {windowInWords(seconds)}
              </option>
            ))}
        </Select>
      </div>
      <TextField
        label="Callback address"
        type="url"
        placeholder="https://example.com/cortex"
        hint="The output is posted here, signed with the secret, and tried again if that fails."
        {...text("callback_url")}
      />
      <Switch
        label="Wait for the output"
        hint="The answer comes when the run ends, or after 55 seconds."
        checked={draft.wait}
        onChange={(wait) => setDraft({ ...draft, wait })}
      />
    </FormDialog>
  );
}
