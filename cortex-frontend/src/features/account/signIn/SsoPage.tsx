import { useEffect, useRef, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, unwrap } from "@/shared/api/client";
import { startSession } from "@/shared/api/session";
import { messageOf } from "@/shared/format/format";
import { SSO_PATH } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { Loading } from "@/shared/ui/Placeholders";
import { toast } from "@/shared/ui/toasts";
import { SignInFrame } from "./SignInFrame";
import { takeSsoAttempt, type SsoAttempt } from "./sso";

async function finish(answer: URLSearchParams, attempt: SsoAttempt | null) {
  const [code, state, error] = ["code", "state", "error"].map((name) => answer.get(name));
  if (!attempt) throw new Error("This sign-in wasn’t begun in this tab. Start it again.");
  if (error || !code || !state) {
    const reason = answer.get("error_description") ?? error ?? "no reason given";
    throw new Error(`The provider didn’t sign you in: ${reason}`);
  }
  const body = { code, state, flow: attempt.flow };
  if (attempt.linking) {
    await api.POST("/api/auth/sso/link", { body });
    toast({ tone: "info", title: "Single sign-on is connected" });
  } else {
    startSession((await unwrap(api.POST("/api/auth/sso/finish", { body }))).token);
  }
  navigate(attempt.destination, { replace: true });
}

/** Where the identity provider sends people back to. */
export default function SsoPage() {
  const [failure, setFailure] = useState<{ message: string; back: string }>();
  const begun = useRef(false);

  useEffect(() => {
    if (begun.current) return; // A code works once.
    begun.current = true;
    const [answer, attempt] = [new URLSearchParams(location.search), takeSsoAttempt()];
    navigate(SSO_PATH, { replace: true });
    finish(answer, attempt).catch((error) =>
      setFailure({ message: messageOf(error), back: attempt?.destination ?? "/" }),
    );
  }, []);

  if (!failure) return <Loading />;
  return (
    <SignInFrame title="Single sign-on didn’t finish" lead="Nothing has changed.">
      <Notice tone="error">{failure.message}</Notice>
      <ButtonLink variant="primary" href={failure.back} replace>
        Go back
      </ButtonLink>
    </SignInFrame>
  );
}
