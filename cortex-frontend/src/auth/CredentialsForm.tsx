import { useMutation } from "@tanstack/react-query";
import { api, unwrap } from "@/api/client";
import { Button } from "@/ui/Button";
import { TextField } from "@/ui/Fields";
import { Notice } from "@/ui/Notice";
import { startSession } from "./session";
import { hasExpired } from "./token";

const MIN_PASSWORD_LENGTH = 8;

async function authenticate(form: FormData, registering: boolean) {
  const body = { email: String(form.get("email")), password: String(form.get("password")) };
  const name = String(form.get("name") ?? "").trim() || undefined;
  const { token } = await unwrap(
    registering
      ? api.POST("/api/auth/register", { body: { ...body, name } })
      : api.POST("/api/auth/login", { body }),
  );
  if (hasExpired(token)) {
    throw new Error("This computer’s clock is far ahead of the server’s. Correct it and sign in.");
  }
  startSession(token);
}

export function CredentialsForm({ registering }: { registering: boolean }) {
  const submit = useMutation({
    mutationFn: (form: FormData) => authenticate(form, registering),
    gcTime: 0, // The form holds the password.
  });

  return (
    <form
      className="grid gap-4"
      onSubmit={(event) => {
        event.preventDefault();
        submit.mutate(new FormData(event.currentTarget));
      }}
    >
      {registering && <TextField label="Name" name="name" autoComplete="name" optional autoFocus />}
      <TextField
        label="Email"
        name="email"
        type="email"
        autoComplete="username"
        autoFocus={!registering}
        required
      />
      <TextField
        label="Password"
        name="password"
        type="password"
        autoComplete={registering ? "new-password" : "current-password"}
        minLength={registering ? MIN_PASSWORD_LENGTH : undefined}
        hint={registering ? `At least ${MIN_PASSWORD_LENGTH} characters.` : undefined}
        required
      />
      {submit.error && <Notice tone="error">{submit.error.message}</Notice>}
      <Button type="submit" variant="primary" busy={submit.isPending} className="mt-1 h-9">
        {registering ? "Create account" : "Sign in"}
      </Button>
    </form>
  );
}
