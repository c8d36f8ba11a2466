import { useState } from "react";
import { api } from "@/shared/api/client";
import { endSessionBy } from "@/shared/api/session";
import type { User } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";

export function DeleteAccount({ user }: { user: User }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Card
        title="Delete my account"
        description="This erases your canvases, pools, private runs, files and keys. What you made in an org stays there."
        action={
          <Button variant="destructive" onClick={() => setAsking(true)}>
            Delete account
          </Button>
        }
      />
      {asking && <Confirmation user={user} onClose={() => setAsking(false)} />}
    </>
  );
}

function Confirmation({ user, onClose }: { user: User; onClose: () => void }) {
  const [email, setEmail] = useState("");
  const [password, setPassword] = useState("");
  const body = { email: email.trim(), password: password || undefined };
  return (
    <FormDialog
      destructive
      title="Delete your account?"
      description="People you share a canvas with lose it too. This can’t be undone."
      action="Delete for good"
      incomplete={!body.email || (user.has_password && !password)}
      submit={() => endSessionBy(() => api.POST("/api/auth/delete-account", { body }))}
      onClose={onClose}
    >
      <TextField
        label="Type your email to confirm"
        autoComplete="off"
        value={email}
        onChange={({ target }) => setEmail(target.value)}
      />
      {user.has_password && (
        <TextField
          label="Your password"
          type="password"
          autoComplete="current-password"
          value={password}
          onChange={({ target }) => setPassword(target.value)}
        />
      )}
    </FormDialog>
  );
}
