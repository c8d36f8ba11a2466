import { useState } from "react";
import type { ChatConfig } from "@/shared/api/types";
import { TextArea, TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { Switch } from "@/shared/ui/Switch";

const LIMITS = [
  { name: "max_message_chars", label: "Message length", hint: "In characters.", max: 100_000 },
  { name: "messages_a_minute", label: "Messages a minute", hint: "From one visitor.", max: 1_000 },
  { name: "messages_a_day", label: "Messages a day", hint: "From all visitors.", max: 10_000_000 },
] as const;

interface ChatFormProps {
  stored: ChatConfig;
  save: (config: ChatConfig) => Promise<unknown>;
  onClose: () => void;
}

export function ChatForm({ stored, save, onClose }: ChatFormProps) {
  const [draft, setDraft] = useState(stored);
  const [sites, setSites] = useState(stored.allowed_origins.join("\n"));
  const change = (some: Partial<ChatConfig>) => setDraft({ ...draft, ...some });

  async function submit() {
    const allowed_origins = sites.match(/[^\s,]+/g) ?? [];
    const bare = allowed_origins.find((site) => !/^https?:\/\//i.test(site));
    if (bare) throw new Error(`In Allowed sites, begin “${bare}” with https:// or http://.`);
    await save({ ...draft, allowed_origins });
  }

  return (
    <FormDialog
      narrow={false}
      title="Edit public chat"
      description="Changes apply at once, without publishing."
      action="Save"
      submit={submit}
      onClose={onClose}
    >
      <TextField
        label="Title"
        required
        maxLength={100}
        value={draft.title}
        onChange={({ target }) => change({ title: target.value })}
      />
      <TextArea
        label="Greeting"
        optional
        maxLength={2_000}
        placeholder="Hello! How can we help?"
        value={draft.greeting}
        onChange={({ target }) => change({ greeting: target.value })}
      />
      <TextArea
        label="Allowed sites"
        optional
        spellCheck={false}
        placeholder="https://www.example.com"
        hint="One on each line. Only these can show the widget. The link works anywhere."
        value={sites}
        onChange={({ target }) => setSites(target.value)}
      />
      <div className="grid grid-cols-1 gap-3 sm:grid-cols-3">
        {LIMITS.map(({ name, ...field }) => (
          <TextField
            key={name}
            {...field}
            type="number"
            required
            min={1}
            defaultValue={stored[name]}
            onChange={({ target }) => change({ [name]: target.valueAsNumber })}
          />
        ))}
      </div>
      <Switch
        label="Attachments"
        hint="Visitors can send files with a message."
        checked={draft.attachments}
        onChange={(attachments) => change({ attachments })}
      />
      <Switch
        label="Signed users only"
        hint="Only people whose id your site has signed can chat, so the link alone no longer works."
        checked={draft.signed_users_only}
        onChange={(signed_users_only) => change({ signed_users_only })}
      />
    </FormDialog>
  );
}
