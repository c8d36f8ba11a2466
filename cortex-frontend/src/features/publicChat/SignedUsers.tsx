import { KeyRound } from "lucide-react";
import { useState } from "react";
import type { ChatSettings } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Copyable } from "@/shared/ui/Copyable";
import { FormDialog } from "@/shared/ui/Form";
import { Notice } from "@/shared/ui/Notice";
import { useAction } from "@/shared/ui/useAction";
import { Snippet } from "@/features/triggers/code/Snippet";
import { Part } from "@/features/triggers/Part";
import { makeSecret } from "./actions";

const signing = (snippet: string) => `import os, time, jwt  # pip install pyjwt

claims = {"sub": str(user.id), "exp": int(time.time()) + 3600}
token = jwt.encode(claims, os.environ["CHAT_SECRET"], "HS256")
html = f'${snippet.replace(" async>", ' data-user="{token}" async>')}'`;

export function SignedUsers({ canvasId, chat }: { canvasId: string; chat: ChatSettings }) {
  const [secret, setSecret] = useState<string>();
  const [replacing, setReplacing] = useState(false);
  const make = () => makeSecret(canvasId).then((made) => setSecret(made.secret));
  const making = useAction({ mutationFn: make });

  return (
    <Part
      title="Signed users"
      description="Your site can sign its user’s id with a secret. That id becomes the subject, so they are remembered on any device."
      action={
        <Button
          busy={making.isPending}
          onClick={() => (chat.has_secret ? setReplacing(true) : making.mutate())}
        >
          <KeyRound /> {chat.has_secret ? "New secret" : "Create a secret"}
        </Button>
      }
    >
      {making.error && <Notice tone="error">{making.error.message}</Notice>}
      {chat.config.signed_users_only && !chat.has_secret && (
        <Notice>Nobody can chat until there is a secret to sign with.</Notice>
      )}
      {secret && (
        <Notice tone="success">
          Copy this secret now, and keep it on your server. It won’t be shown again.
          <Copyable label="Chat secret" text={secret} />
        </Notice>
      )}
      {chat.has_secret && (
        <details open={secret !== undefined}>
          <summary className="w-fit rounded-xs font-medium">How to sign</summary>
          <div className="mt-2">
            <Snippet label="On your server, in Python" code={signing(chat.snippet ?? "")} />
          </div>
        </details>
      )}
      {replacing && (
        <FormDialog
          destructive
          title="Replace the secret?"
          description="Tokens signed with the old one stop working at once."
          action="Replace secret"
          submit={make}
          onClose={() => setReplacing(false)}
        />
      )}
    </Part>
  );
}
