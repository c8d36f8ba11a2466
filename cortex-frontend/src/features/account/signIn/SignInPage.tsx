import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useSession } from "@/shared/api/session";
import { JOIN_PATH } from "@/shared/navigation/paths";
import { Notice } from "@/shared/ui/Notice";
import { Loading } from "@/shared/ui/Placeholders";
import { CredentialsForm } from "./CredentialsForm";
import { ForgotPassword } from "./ForgotPassword";
import { SignInFrame, TextButton } from "./SignInFrame";
import { signupOptions } from "./signupOptions";
import { SsoButton } from "./SsoButton";

interface Invited {
  token: string;
  email: string | null;
  title: string;
  lead: string;
}

/** Shown at the address of the page that was asked for, so that page appears after sign-in. */
export function SignInPage({ invited }: { invited?: Invited }) {
  const expired = useSession((session) => session.expired);
  const signup = useQuery(signupOptions);
  const [chosen, setChosen] = useState<"register" | "signIn" | "forgot">();
  if (signup.isPending) return <Loading />;

  const { first_account: first, open = true, sends_mail: mails, sso } = signup.data ?? {};
  if (first && !open) return <AwaitingSetup />;
  if (chosen === "forgot")
    return <ForgotPassword mails={Boolean(mails)} onBack={() => setChosen("signIn")} />;

  const registering = chosen ? chosen === "register" : Boolean(first || invited?.email);
  const lead =
    registering && first
      ? "The first account manages this installation."
      : "Your canvases and memories stay on this server.";

  return (
    <SignInFrame
      title={invited?.title ?? (registering ? "Create your account" : "Sign in")}
      lead={invited?.lead ?? lead}
    >
      {expired && <Notice>Your session has expired. Sign in again to go on.</Notice>}
      {signup.error && <Notice tone="error">{signup.error.message}</Notice>}
      {sso && (
        <>
          <SsoButton destination={invited && `${JOIN_PATH}#${invited.token}`} className="h-9">
            Continue with {sso}
          </SsoButton>
          <p className="-my-2 flex items-center gap-3 text-sm text-muted before:flex-1 before:border-t after:flex-1 after:border-t">
            or
          </p>
        </>
      )}
      <CredentialsForm
        key={String(registering)}
        registering={registering}
        email={invited?.email ?? undefined}
        invitation={invited?.token}
      />
      <div className="grid gap-2 text-muted">
        {open || invited?.email ? (
          <p>
            {registering ? "Have an account? " : "New here? "}
            <TextButton onClick={() => setChosen(registering ? "signIn" : "register")}>
              {registering ? "Sign in instead" : "Create an account"}
            </TextButton>
          </p>
        ) : (
          <p>New accounts are by invitation{invited && " to an email address"}.</p>
        )}
        {!registering && (
          <TextButton onClick={() => setChosen("forgot")}>Forgot password?</TextButton>
        )}
      </div>
    </SignInFrame>
  );
}

function AwaitingSetup() {
  return (
    <SignInFrame
      title="Open the setup link"
      lead="This Cortex has no account yet. To create the first, open the link that it printed when it started."
    >
      <Notice>
        Look in its terminal or log for “Create the first account”. Every start prints the link
        until it has been used.
      </Notice>
    </SignInFrame>
  );
}
