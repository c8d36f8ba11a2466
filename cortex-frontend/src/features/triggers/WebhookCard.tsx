import { KeyRound, Pencil, Webhook as WebhookIcon } from "lucide-react";
import { useState } from "react";
import type { Trigger, Webhook } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Copyable } from "@/shared/ui/Copyable";
import { FormDialog } from "@/shared/ui/Form";
import { Notice } from "@/shared/ui/Notice";
import { changeTrigger, replaceSecret } from "./actions";
import { curlPost } from "./code/escapes";
import { Snippet } from "./code/Snippet";
import { windowInWords } from "./repeatWindows";
import { samplePayload } from "./samplePayload";
import { Facts, TriggerCard } from "./TriggerCard";
import { WebhookForm } from "./WebhookForm";

interface WebhookCardProps {
  trigger: Trigger;
  config: Webhook;
  /** Known only from when it is created until the dialog closes. */
  secret: string | null;
  onSecret: (issued: Trigger) => void;
}

export function WebhookCard({ trigger, config, secret, onSecret }: WebhookCardProps) {
  const [open, setOpen] = useState<"form" | "secret">();
  const close = () => setOpen(undefined);
  const url = trigger.url ?? "";

  return (
    <TriggerCard
      trigger={trigger}
      icon={WebhookIcon}
      title="When a request arrives"
      actions={
        <>
          <Button onClick={() => setOpen("form")}>
            <Pencil /> Edit
          </Button>
          <Button onClick={() => setOpen("secret")}>
            <KeyRound /> New secret
          </Button>
        </>
      }
    >
      <Copyable label="Webhook address" text={url} />
      {secret && (
        <Notice tone="success">
          Copy this secret now. It won’t be shown again.
          <Copyable label="Webhook secret" text={secret} />
        </Notice>
      )}
      <Facts
        facts={{
          Input: config.input_template ?? "The whole payload",
          Subject:
            config.subject_field ??
            (config.trusted ? "None: it writes general memory" : "An anonymous one for each run"),
          Conversation: config.conversation_field,
          Repeats: repeatsOf(config),
          Answer: config.wait ? "Waits for the output" : "At once, with the run’s id",
          Callback: config.callback_url,
        }}
      />
      <details open={secret !== null}>
        <summary className="w-fit rounded-xs font-medium">Try it with curl</summary>
        <div className="mt-2">
          <Snippet
            label={secret ? "Bash or zsh" : "Set WEBHOOK_SECRET first"}
            code={curlPost(url, secret ?? "$WEBHOOK_SECRET", samplePayload(config))}
          />
        </div>
      </details>
      {open === "form" && (
        <WebhookForm
          stored={config}
          save={(changed) => changeTrigger(trigger, { config: changed })}
          onClose={close}
        />
      )}
      {open === "secret" && (
        <FormDialog
          destructive
          title="Replace the secret?"
          description="The old one stops working at once, and callbacks are signed with the new one."
          action="Replace secret"
          submit={() => replaceSecret(trigger).then(onSecret)}
          onClose={close}
        />
      )}
    </TriggerCard>
  );
}

function repeatsOf({ id_field, repeat_seconds }: Webhook): string {
  if (id_field) return `The same ${id_field} starts nothing`;
  if (repeat_seconds === 0) return "Told only by a header such as Idempotency-Key";
  return `The same body within ${windowInWords(repeat_seconds)} starts nothing`;
}
