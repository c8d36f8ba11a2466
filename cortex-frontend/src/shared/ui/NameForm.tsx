import { Button } from "./Button";
import { TextField } from "./Fields";
import { InlineForm } from "./InlineForm";
import { Notice } from "./Notice";

interface NameFormProps {
  label: string;
  name: string;
  save: (name: string) => Promise<unknown>;
}

export function NameForm({ label, name, save }: NameFormProps) {
  return (
    <InlineForm
      className="grid grid-cols-[1fr_auto] items-end gap-2"
      submit={(field) => save(field("name").trim())}
      outcome={() => <Notice tone="success">The name is saved.</Notice>}
    >
      {(busy) => (
        <>
          <TextField label={label} name="name" defaultValue={name} maxLength={200} required />
          <Button type="submit" busy={busy} className="h-8.5">
            Save name
          </Button>
        </>
      )}
    </InlineForm>
  );
}
