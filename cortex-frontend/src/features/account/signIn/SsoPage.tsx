import { useEffect, useRef, useState } from "react";
import { navigate } from "wouter/use-browser-location";
import { api, messageOf, unwrap } from "@/shared/api/client";
import { startSession } from "@/shared/api/session";
import { SSO_PATH } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { Loading } from "@/shared/ui/Placeholders";
import { toast } from "@/shared/ui/toasts";
import { Doorway } from "./SignInFrame";
import { takeTrip, type Trip } from "./sso";

async function finish(answer: URLSearchParams, trip: Trip | null) {
  const [code, state, error] = ["code", "state", "error"].map((name) => answer.get(name));
  if (!trip) throw new Error("This sign-in wasn’t begun in this tab. Start it again.");
  if (error || !code || !state) {
    const reason = answer.get("error_description") ?? error ?? "no reason given";
    throw new Error(`The provider didn’t sign you in: ${reason}`);
  }
  const body = { code, state, flow: trip.flow };
  if (trip.linking) {
    await api.POST("/api/auth/sso/link", { body });
    toast({ tone: "info", title: "Single sign-on is connected" });
  } else {
    startSession((await unwrap(api.POST("/api/auth/sso/finish", { body }))).token);
  }
  navigate(trip.destination, { replace: true });
}

/** Where the identity provider sends people back to. */
export default function SsoPage() {
  const [failure, setFailure] = useState<{ message: string; back: string }>();
  const begun = useRef(false);

  useEffect(() => {
    if (begun.current) return; // A code works once.
    begun.current = true;
    const [answer, trip] = [new URLSearchParams(location.search), takeTrip()];
    navigate(SSO_PATH, { replace: true });
    finish(answer, trip).catch((error) =>
      setFailure({ message: messageOf(error), back: trip?.destination ?? "/" }),
    );
  }, []);

  if (!failure) return <Loading />;
  return (
    <Doorway title="Single sign-on didn’t finish" lead="Nothing has changed.">
      <Notice tone="error">{failure.message}</Notice>
      <ButtonLink variant="primary" href={failure.back} replace>
        Go back
      </ButtonLink>
    </Doorway>
  );
}
