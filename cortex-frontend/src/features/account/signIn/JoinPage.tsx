import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { Link, useLocation } from "wouter";
import { refreshAccess } from "@/features/workspaces/queries";
import { asRole } from "@/features/workspaces/roles";
import { chooseWorkspace } from "@/features/workspaces/workspace";
import { api, isMissing, unwrap } from "@/shared/api/client";
import { me } from "@/shared/api/me";
import { useSession } from "@/shared/api/session";
import type { Offer } from "@/shared/api/types";
import { CANVASES_PATH, canvasPath } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { SignInFrame, TextButton } from "./SignInFrame";
import { SignInPage } from "./SignInPage";
import { signOut } from "./signOut";
import { useLinkToken } from "./useLinkToken";

function describe({ org_id, name, role, invited_by }: Offer) {
  const deed = role === "viewer" ? "view" : "edit";
  return org_id
    ? { title: `Join ${name}`, lead: `${invited_by} has invited you ${asRole(role)}.` }
    : { title: `Open “${name}”`, lead: `${invited_by} has invited you to ${deed} this canvas.` };
}

export default function JoinPage() {
  const token = useLinkToken();
  const signedIn = useSession((session) => session.token !== null);
  const [cameSignedIn] = useState(signedIn);
  const offer = useQuery({
    queryKey: ["offer", token],
    queryFn: () => unwrap(api.POST("/api/invitations/preview", { body: { token } })),
    staleTime: Infinity,
    gcTime: 0,
  });

  if (isMissing(offer.error)) {
    return (
      <SignInFrame
        title="This link no longer works"
        lead="It has been used, has expired or was revoked. If you aren’t in yet, ask whoever sent it for a new one."
      >
        <ButtonLink variant="primary" href={CANVASES_PATH}>
          {signedIn ? "Go to my canvases" : "Sign in"}
        </ButtonLink>
      </SignInFrame>
    );
  }
  return (
    <Loaded what="The invitation" query={offer}>
      {(offer) =>
        signedIn ? (
          <Acceptance key={token} token={token} offer={offer} agreed={!cameSignedIn} />
        ) : (
          <SignInPage invited={{ token, email: offer.email, ...describe(offer) }} />
        )
      }
    </Loaded>
  );
}

/** `agreed` is true for someone who signed in on the invitation's page: it is then accepted. */
function Acceptance({ token, offer, agreed }: { token: string; offer: Offer; agreed: boolean }) {
  const [, navigate] = useLocation();
  const { data: user } = useQuery(me);
  const {
    mutate: accept,
    isPending,
    error,
  } = useMutation({
    mutationFn: () => api.POST("/api/invitations/accept", { body: { token } }),
    async onSuccess() {
      await refreshAccess();
      chooseWorkspace(offer.org_id);
      navigate(offer.canvas_id ? canvasPath(offer.canvas_id) : CANVASES_PATH, { replace: true });
    },
  });
  const fits = user && (offer.email ?? user.email) === user.email;
  const changeAccount = () => signOut({ stay: true });

  useEffect(() => {
    if (agreed && fits) accept();
  }, [agreed, fits, accept]);

  return (
    <SignInFrame {...describe(offer)}>
      {user && !fits ? (
        <>
          <Notice>
            This invitation is for {offer.email}, and you are signed in as {user.email}.
          </Notice>
          <Button variant="primary" className="h-9" onClick={changeAccount}>
            Sign out and continue
          </Button>
        </>
      ) : (
        <>
          {error && <Notice tone="error">{error.message}</Notice>}
          <Button variant="primary" className="h-9" busy={isPending} onClick={() => accept()}>
            Accept invitation
          </Button>
          {user && (
            <p className="text-muted">
              Signed in as {user.email}. <TextButton onClick={changeAccount}>Not you?</TextButton>
            </p>
          )}
        </>
      )}
      <Link href={CANVASES_PATH} className="text-link justify-self-start text-muted">
        Not now
      </Link>
    </SignInFrame>
  );
}
