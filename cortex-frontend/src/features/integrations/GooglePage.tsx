import { useMutation, useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Check, Minus } from "lucide-react";
import { useEffect, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import type { GoogleStatus } from "@/shared/api/types";
import { messageOf } from "@/shared/format/format";
import { ASSISTANT_PATH, GOOGLE_PATH } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { Copyable } from "@/shared/ui/Copyable";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { Loading } from "@/shared/ui/Placeholders";
import { SettingsFrame } from "@/shared/ui/SettingsFrame";
import { disconnect, finishConnecting, googleStatus, leaveForGoogle } from "./google";

const GRANTS: Record<GoogleStatus["granted"][number], [string, string]> = {
  mail_read: ["Read mail", "List, search and read threads"],
  mail_compose: ["Draft and send mail", "Each send waits for your confirmation"],
  calendar: ["Use the calendar", "Each new event waits for your confirmation"],
  drive: ["List Drive files", "Names and links, never contents"],
};

const isReturning = () => /[?&](code|state|error)=/.test(location.search);

/** Also where Google sends people back to. */
export default function GooglePage() {
  const query = useQuery(googleStatus);
  const [finishing, setFinishing] = useState(isReturning);
  const [failure, setFailure] = useState<string>();

  useEffect(() => {
    if (!isReturning()) return;
    const answer = new URLSearchParams(location.search);
    navigate(GOOGLE_PATH, { replace: true }); // A code works once, so no reload may find it.
    finishConnecting(answer)
      .catch((error) => setFailure(messageOf(error)))
      .finally(() => setFinishing(false));
  }, []);

  return (
    <SettingsFrame>
      {failure && <Notice tone="error">{failure}</Notice>}
      {finishing ? (
        <Loading />
      ) : (
        <Loaded what="The connection" query={query}>
          {(google) =>
            google.configured ? <Connection google={google} /> : <SetUp google={google} />
          }
        </Loaded>
      )}
    </SettingsFrame>
  );
}

function Connection({
  google: { status, email, granted, redirect_uri },
}: {
  google: GoogleStatus;
}) {
  const [leaving, setLeaving] = useState(false);
  const connect = useMutation({ mutationFn: leaveForGoogle });
  const connected = status === "connected";
  const whole = connected && granted.length === Object.keys(GRANTS).length;
  const home = URL.canParse(redirect_uri) ? new URL(redirect_uri).origin : location.origin;

  return (
    <Card
      title="Google"
      description={
        connected
          ? `Connected as ${email}. Only runs that you start use this account.`
          : "Lets the assistant, and canvases that you run, work with your mail, calendar and Drive."
      }
    >
      {status === "reconnect" && (
        <Notice tone="error">
          The connection to {email} has expired or was revoked. If that happens every seven days, an
          admin should publish the app in Google’s console.
        </Notice>
      )}
      <ul aria-label="Access" className="divide-y rounded-lg border">
        {Object.entries(GRANTS).map(([grant, [name, note]]) => {
          const given = granted.some((one) => one === grant);
          return (
            <li key={grant} className="flex items-center gap-3 px-3 py-2">
              <div className="flex-1">
                <p className="font-medium">{name}</p>
                <p className="text-sm text-muted">{note}</p>
              </div>
              {connected && (
                <span
                  className={clsx(
                    "flex shrink-0 items-center gap-1 text-sm font-medium",
                    given ? "text-success" : "text-muted",
                  )}
                >
                  {given ? <Check className="size-3.5" /> : <Minus className="size-3.5" />}
                  {given ? "Allowed" : "Not allowed"}
                </span>
              )}
            </li>
          );
        })}
      </ul>
      {!whole && home !== location.origin && (
        <Notice>Google will send you back to {home}, so you must be signed in there too.</Notice>
      )}
      {connect.error && <Notice tone="error">{connect.error.message}</Notice>}
      <div className="flex flex-wrap gap-2">
        {!whole && (
          <Button variant="primary" busy={connect.isPending} onClick={() => connect.mutate()}>
            {connected
              ? "Allow the rest"
              : status === "reconnect"
                ? "Reconnect Google"
                : "Connect Google"}
          </Button>
        )}
        {connected && <ButtonLink href={ASSISTANT_PATH}>Open the assistant</ButtonLink>}
        {status !== "disconnected" && (
          <Button variant="danger" className="ml-auto" onClick={() => setLeaving(true)}>
            Disconnect
          </Button>
        )}
      </div>
      {leaving && (
        <FormDialog
          title="Disconnect Google?"
          description="Cortex forgets its access and asks Google to revoke it. Your mail, events and files stay as they are."
          action="Disconnect"
          destructive
          submit={disconnect}
          onClose={() => setLeaving(false)}
        />
      )}
    </Card>
  );
}

function SetUp({ google }: { google: GoogleStatus }) {
  return (
    <Card
      title="Google is not set up"
      description="An admin does this once for the installation. Each person then connects their own account here."
    >
      <ol className="grid list-decimal grid-cols-1 gap-3 pl-5 marker:text-muted">
        <li>In a Google Cloud project, enable the Gmail, Google Calendar and Google Drive APIs.</li>
        <li>
          Create an OAuth client of the kind <b className="font-medium">Web application</b>, with
          this authorised redirect URI:
          <Copyable label="Redirect URI" text={google.redirect_uri} />
        </li>
        <li>
          Set <code>GOOGLE_CLIENT_ID</code> and <code>GOOGLE_CLIENT_SECRET</code> in{" "}
          <code>.env</code>, and start Cortex again.
        </li>
      </ol>
      <p className="text-muted">
        <code>docs/google.md</code> has every step, and how to avoid Google’s seven-day expiry.
      </p>
    </Card>
  );
}
