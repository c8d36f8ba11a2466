import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Redirect } from "wouter";
import { useSession } from "@/shared/api/session";
import { Loading } from "@/shared/ui/Placeholders";
import { CredentialsForm } from "./CredentialsForm";
import { SignInFrame } from "./SignInFrame";
import { signupOptions } from "./signupOptions";
import { useLinkToken } from "./useLinkToken";

/** Creates the first account. A new Cortex prints the link to this page. */
export default function SetupPage() {
  const token = useLinkToken();
  const session = useSession((state) => state.token);
  const signup = useQuery(signupOptions);
  // The browser may hold a session from an earlier installation at this address.
  const [earlierSession] = useState(session);
  if (signup.isPending) return <Loading />;
  const isDone = session !== earlierSession || signup.data?.first_account === false;
  if (!token || isDone) return <Redirect to="/" replace />;

  return (
    <SignInFrame title="Create your account" lead="The first account manages this installation.">
      <CredentialsForm registering invitation={token} />
    </SignInFrame>
  );
}
