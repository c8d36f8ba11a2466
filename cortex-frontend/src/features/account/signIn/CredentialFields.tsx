import type { ComponentProps } from "react";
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

export const EmailField = (props: ComponentProps<"input">) => (
  <TextField label="Email" name="email" type="email" autoComplete="username" required {...props} />
);
