import { TextField } from "@/shared/ui/Fields";

const MIN_LENGTH = 8;

export function NewPassword({ label = "New password" }: { label?: string }) {
  return (
    <TextField
      label={label}
      name="password"
      type="password"
      autoComplete="new-password"
      minLength={MIN_LENGTH}
      hint={`At least ${MIN_LENGTH} characters.`}
      required
    />
  );
}
