import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { Logo } from "@/shell/Logo";
import { Notice } from "@/ui/Notice";
import { Loading } from "@/ui/Placeholders";
import { CredentialsForm } from "./CredentialsForm";
import { Pitch } from "./Pitch";
import { useSession } from "./session";

export function SignInPage() {
  const expired = useSession((session) => session.expired);
  const signup = useQuery({
    queryKey: ["signup"],
    queryFn: () => unwrap(api.GET("/api/auth/signup")),
  });
  const [chosen, setChosen] = useState<boolean>();
  if (signup.isPending) return <Loading />;

  const firstAccount = signup.data?.first_account ?? false;
  const registering = chosen ?? firstAccount;

  return (
    <main className="grid flex-1 lg:grid-cols-[minmax(480px,2fr)_3fr]">
      <title>{`${registering ? "Create your account" : "Sign in"} · Cortex`}</title>
      <div className="flex flex-col bg-card p-8 lg:border-r">
        <p className="flex items-center gap-2 text-lg font-semibold">
          <Logo /> Cortex
        </p>
        <div className="m-auto grid w-full max-w-80 gap-6 py-8">
          <div>
            <h1 className="text-2xl font-semibold tracking-tight">
              {registering ? "Create your account" : "Sign in"}
            </h1>
            <p className="mt-1 text-muted">
              {registering && firstAccount
                ? "The first account manages this installation."
                : "Your canvases and memories stay on this server."}
            </p>
          </div>
          {expired && <Notice>Your session has expired. Sign in again to go on.</Notice>}
          {signup.error && <Notice tone="error">{signup.error.message}</Notice>}
          <CredentialsForm key={String(registering)} registering={registering} />
          {signup.data?.open === false ? (
            <p className="text-muted">New accounts are by invitation.</p>
          ) : (
            <p className="text-muted">
              {registering ? "Have an account? " : "New here? "}
              <button
                className="font-medium text-text underline underline-offset-4"
                onClick={() => setChosen(!registering)}
              >
                {registering ? "Sign in instead" : "Create an account"}
              </button>
            </p>
          )}
        </div>
      </div>
      <Pitch />
    </main>
  );
}
