import { api, unwrap } from "@/shared/api/client";
import { startSession } from "@/shared/api/session";
import { Button } from "@/shared/ui/Button";
import { TextField } from "@/shared/ui/Fields";
import { InlineForm } from "@/shared/ui/InlineForm";
import { EmailField, NewPassword } from "./CredentialFields";

interface CredentialsFormProps {
  registering: boolean;
  email?: string;
  /** The token that admits this address where sign-up is closed. */
  invitation?: string;
}

export function CredentialsForm({ registering, email, invitation }: CredentialsFormProps) {
  async function authenticate(field: (name: string) => string) {
    const body = { email: field("email"), password: field("password") };
    const name = field("name").trim() || undefined;
    const { token } = await unwrap(
      registering
        ? api.POST("/api/auth/register", { body: { ...body, name, invitation } })
        : api.POST("/api/auth/login", { body }),
    );
    startSession(token);
  }

  return (
    <InlineForm submit={authenticate}>
      {(busy) => (
        <>
          {registering && (
            <TextField label="Name" name="name" autoComplete="name" optional autoFocus />
          )}
          <EmailField defaultValue={email} autoFocus={!registering} />
          {registering ? (
            <NewPassword label="Password" />
          ) : (
            <TextField
              label="Password"
              name="password"
              type="password"
              autoComplete="current-password"
              required
            />
          )}
          <Button type="submit" variant="primary" busy={busy} className="mt-1 h-9">
            {registering ? "Create account" : "Sign in"}
          </Button>
        </>
      )}
    </InlineForm>
  );
}
