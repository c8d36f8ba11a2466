import { useState, type ChangeEvent } from "react";
import type { NewPreapproval, NewSecret } from "@/shared/api/types";
import { Select, TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";

const METHODS: NewPreapproval["method"][] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const ORIGIN = { label: "Origin", placeholder: "https://api.example.com", maxLength: 300 };

interface Props<Entry> {
  save: (entry: Entry) => Promise<unknown>;
  onClose: () => void;
}

function useDraft<Draft extends Record<string, string>>(empty: Draft) {
  const [draft, setDraft] = useState(empty);
  const bound = (name: keyof Draft) => ({
    required: true,
    autoComplete: "off",
    spellCheck: false,
    value: draft[name],
    onChange: ({ target }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) =>
      setDraft({ ...draft, [name]: target.value }),
  });
  return [draft, bound] as const;
}

export function SecretDialog({ taken, save, onClose }: Props<NewSecret> & { taken: string[] }) {
  const [draft, bound] = useDraft({ name: "", origin: "", header: "Authorization", value: "" });
  const replaces = taken.includes(draft.name);
  const misnamed = !/^[\w-]*$/.test(draft.name);
  return (
    <FormDialog
      title="Add a secret"
      description="It is stored encrypted, and never shown again."
      action={replaces ? "Replace secret" : "Save secret"}
      incomplete={misnamed}
      submit={() => save(draft)}
      onClose={onClose}
    >
      <TextField
        label="Name"
        placeholder="crm"
        maxLength={64}
        hint={replaces ? "This replaces the secret of that name." : "What a request calls it."}
        error={misnamed ? "Use only a to z, digits, - and _." : undefined}
        {...bound("name")}
      />
      <TextField {...ORIGIN} hint="It is sent nowhere else." {...bound("origin")} />
      <TextField label="Header" maxLength={100} {...bound("header")} />
      <TextField
        label="Value"
        type="password"
        hint="The header’s whole value, such as “Bearer abc123”."
        {...bound("value")}
        autoComplete="new-password"
      />
    </FormDialog>
  );
}

export function PreapprovalDialog({ save, onClose }: Props<NewPreapproval>) {
  const [draft, bound] = useDraft<NewPreapproval>({ method: "POST", origin: "" });
  return (
    <FormDialog
      title="Pre-approve requests"
      description="Agents will read from any path on this origin without asking anyone, and tool nodes will use this method there."
      action="Pre-approve"
      submit={() => save(draft)}
      onClose={onClose}
    >
      <Select label="Method" {...bound("method")}>
        {METHODS.map((method) => (
          <option key={method}>{method}</option>
        ))}
      </Select>
      <TextField {...ORIGIN} {...bound("origin")} />
    </FormDialog>
  );
}
