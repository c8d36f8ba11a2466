import { useQuery } from "@tanstack/react-query";
import { Brain, CalendarDays, ListChecks, Mail, Plug } from "lucide-react";
import { googleStatus } from "@/features/integrations/google";
import { useTool } from "@/features/tools/queries";
import { GOOGLE_PATH } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { useMessageDraft } from "./useConversation";

const SUGGESTIONS = [
  { icon: CalendarDays, text: "What’s on my plate today?" },
  { icon: ListChecks, text: "Remind me to renew the passport by Friday" },
  { icon: Brain, text: "Remember that I prefer meetings before noon" },
  { icon: Mail, text: "Show my unread mail" },
];

interface WelcomeProps {
  threadId: string;
  /** The address names a thread that isn't there. */
  missing: boolean;
  onSuggested: () => void;
}

export function Welcome({ threadId, missing, onSuggested }: WelcomeProps) {
  const [, setDraft] = useMessageDraft(threadId);
  return (
    <div className="m-auto grid w-full max-w-3xl grid-cols-1 gap-5 p-6 max-sm:p-4">
      {missing && (
        <Notice>This thread was deleted, or has not begun. A message starts it afresh.</Notice>
      )}
      <div className="grid gap-1 text-center">
        <h2 className="text-2xl font-semibold tracking-tight text-balance">
          What can I take off your hands?
        </h2>
        <p className="text-muted">
          I remember you between threads, and work with your tasks, mail, calendar and the web.
        </p>
      </div>
      <div role="group" aria-label="Suggestions" className="grid gap-2 sm:grid-cols-2">
        {SUGGESTIONS.map(({ icon: Icon, text }) => (
          <button
            key={text}
            onClick={() => {
              setDraft(text);
              onSuggested();
            }}
            className="flex items-center gap-2.5 rounded-xl border px-3 py-2.5 text-left hover:bg-wash"
          >
            <Icon className="text-muted" /> {text}
          </button>
        ))}
      </div>
      <ToConnect />
    </div>
  );
}

function ToConnect() {
  const { data: google } = useQuery(googleStatus);
  const webNeed = useTool("web_search")?.missing;
  const offline = google && google.status !== "connected";
  if (!offline && !webNeed) return null;
  return (
    <section aria-label="To connect" className="grid gap-2 rounded-xl bg-canvas p-3 text-muted">
      {offline && (
        <div className="flex flex-wrap items-center gap-x-2.5 gap-y-2">
          <Plug />
          <p className="flex-1 basis-48">
            {google.status === "reconnect"
              ? "Your Google connection has ended, so mail, calendar and Drive are out of reach."
              : "Mail, calendar and Drive need Google. Chat, memory and tasks work without it."}
          </p>
          <ButtonLink href={GOOGLE_PATH}>
            {!google.configured
              ? "Set up"
              : google.status === "reconnect"
                ? "Reconnect"
                : "Connect"}{" "}
            Google
          </ButtonLink>
        </div>
      )}
      {webNeed && (
        <p className="flex gap-2.5">
          <Plug className="mt-0.5" /> {webNeed}
        </p>
      )}
    </section>
  );
}
