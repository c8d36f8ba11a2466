import { useQuery } from "@tanstack/react-query";
import { ExternalLink, Pencil } from "lucide-react";
import { useEffect, useState } from "react";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import type { ChatConfig, ChatSettings } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { Button, buttonStyle } from "@/shared/ui/Button";
import { Copyable } from "@/shared/ui/Copyable";
import { Dialog } from "@/shared/ui/Dialog";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { Refusal } from "@/shared/ui/Refusal";
import { Switch } from "@/shared/ui/Switch";
import { useAction } from "@/shared/ui/useAction";
import { useManagesTriggers } from "@/features/triggers/actions";
import { Snippet } from "@/features/triggers/code/Snippet";
import { Part } from "@/features/triggers/Part";
import { Publication } from "@/features/triggers/Publication";
import { chatOf, publicationsOf, triggersOf } from "@/features/triggers/queries";
import { Requirements } from "@/features/triggers/Requirements";
import { Facts } from "@/features/triggers/TriggerCard";
import { deleteChat, saveChat } from "./actions";
import { ChatForm } from "./ChatForm";
import { SignedUsers } from "./SignedUsers";

export default function PublicChatDialog({ onClose }: { onClose: () => void }) {
  const canvasId = useCanvas((canvas) => canvas.id);
  const chat = useQuery({ ...chatOf(canvasId), staleTime: 0 });
  const published = useQuery({ ...triggersOf(canvasId), staleTime: 0 }).data?.published;
  const manages = useManagesTriggers();

  return (
    <Dialog
      title="Public chat"
      description="A page, and a widget for your site, where anyone can talk to this canvas. Visitors see only its output, and each is remembered apart."
      onClose={onClose}
    >
      <Loaded what="The chat" query={chat}>
        {(chat) => (
          <div className="grid grid-cols-1 gap-5">
            <OnOff canvasId={canvasId} config={chat.config} />
            {!manages && <Notice>Only someone who can publish this canvas can change this.</Notice>}
            {published ? <Publication published={published} runBy="Visitors" /> : <Requirements />}
            {chat.id && (
              <>
                <Addresses chat={chat} />
                <Settings canvasId={canvasId} config={chat.config} />
                {manages && <SignedUsers canvasId={canvasId} chat={chat} />}
                {manages && <Removal canvasId={canvasId} />}
              </>
            )}
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

interface ConfigProps {
  canvasId: string;
  config: ChatConfig;
}

function OnOff({ canvasId, config }: ConfigProps) {
  const saving = useAction({
    mutationFn: (enabled: boolean) => saveChat(canvasId, { ...config, enabled }),
  });
  // A refusal about the required cases is out of date once they have passed.
  const { reset } = saving;
  const requirements = useQuery(publicationsOf(canvasId)).data?.requirements;
  const havePassed = requirements?.every(({ state }) => state === "passed");
  useEffect(() => {
    if (havePassed) reset();
  }, [havePassed, reset]);
  return (
    <div className="grid grid-cols-1 gap-2">
      <Switch
        label="Open to visitors"
        hint="They run the published revision, at your cost. If there is none yet, this publishes one."
        checked={config.enabled}
        disabled={!useManagesTriggers()}
        onChange={(enabled) => saving.mutate(enabled)}
      />
      {saving.error && <Refusal lead="Nothing was changed." error={saving.error} />}
    </div>
  );
}

function Addresses({ chat: { url, snippet, config } }: { chat: ChatSettings }) {
  return (
    <Part
      title="Link and widget"
      description="Share the link, or put the line into your site’s HTML."
      action={
        <a href={url ?? ""} target="_blank" rel="noreferrer" className={buttonStyle("secondary")}>
          <ExternalLink /> Open chat
        </a>
      }
    >
      <Copyable label="Chat link" text={url ?? ""} />
      <Snippet label="Widget" code={snippet ?? ""} />
      {config.allowed_origins.length === 0 && (
        <p className="text-sm text-muted">The widget works once its site is in Allowed sites.</p>
      )}
    </Part>
  );
}

function Settings({ canvasId, config }: ConfigProps) {
  const [editing, setEditing] = useState(false);
  const manages = useManagesTriggers();
  const limits = [
    `${count(config.max_message_chars, "character")} a message`,
    `${count(config.messages_a_minute, "message")} a minute from one visitor`,
    `${count(config.messages_a_day, "message")} a day from all visitors`,
  ];
  return (
    <Part
      title="Settings"
      description="What visitors see, and how much they may send."
      action={
        manages && (
          <Button onClick={() => setEditing(true)}>
            <Pencil /> Edit
          </Button>
        )
      }
    >
      <Facts
        facts={{
          Title: config.title,
          Greeting: config.greeting || "None",
          "Allowed sites": config.allowed_origins.join(", ") || "None yet",
          Visitors: config.signed_users_only ? "Signed users only" : "Anyone",
          Attachments: config.attachments ? "Allowed" : "Off",
          Limits: limits.join("\n"),
        }}
      />
      {editing && (
        <ChatForm
          stored={config}
          save={(changed) => saveChat(canvasId, changed)}
          onClose={() => setEditing(false)}
        />
      )}
    </Part>
  );
}

function Removal({ canvasId }: { canvasId: string }) {
  const [asking, setAsking] = useState(false);
  return (
    <div className="-mb-2 border-t pt-3">
      <Button variant="danger" className="-ml-2" onClick={() => setAsking(true)}>
        Remove public chat
      </Button>
      {asking && (
        <FormDialog
          destructive
          title="Remove the public chat?"
          description="Its link, widget and secret stop working for good. Its runs, and what it remembered, stay."
          action="Remove"
          submit={() => deleteChat(canvasId)}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}
