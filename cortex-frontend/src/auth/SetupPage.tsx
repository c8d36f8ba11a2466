import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Redirect } from "wouter";
import { Loading } from "@/ui/Placeholders";
import { CredentialsForm } from "./CredentialsForm";
import { Doorway } from "./Doorway";
import { signupOptions } from "./me";
import { useSession } from "./session";
import { useLinkToken } from "./useLinkToken";

/** Where the link that a new Cortex prints leads. */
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
    <Doorway title="Create your account" lead="The first account manages this installation.">
      <CredentialsForm registering invitation={token} />
    </Doorway>
  );
}
