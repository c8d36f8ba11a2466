import { useState, type ComponentProps } from "react";
import { TextField } from "./Fields";
import { FormDialog } from "./Form";

interface NameDialogProps extends Omit<ComponentProps<typeof FormDialog>, "submit"> {
  label: string;
  placeholder?: string;
  name?: string;
  /** Select the name, so that typing replaces it. */
  selected?: boolean;
  save: (name: string) => Promise<unknown>;
}

export function NameDialog(props: NameDialogProps) {
  const { label, placeholder, name = "", selected, save, ...dialog } = props;
  const [typed, setTyped] = useState(name);
  return (
    <FormDialog {...dialog} incomplete={!typed.trim()} submit={() => save(typed.trim())}>
      <TextField
        label={label}
        placeholder={placeholder}
        maxLength={200}
        value={typed}
        onFocus={({ target }) => selected && target.select()}
        onChange={({ target }) => setTyped(target.value)}
      />
    </FormDialog>
  );
}
