import { Link } from "wouter";
import { api, unwrap } from "@/shared/api/client";
import { replaceSession } from "@/shared/api/session";
import { AFTER_RESET_PATH } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { InlineForm } from "@/shared/ui/InlineForm";
import { NewPassword } from "./CredentialFields";
import { SignInFrame } from "./SignInFrame";
import { useLinkToken } from "./useLinkToken";

export default function ResetPage() {
  const token = useLinkToken();

  async function reset(field: (name: string) => string) {
    const body = { token, password: field("password") };
    const session = await unwrap(api.POST("/api/auth/reset", { body }));
    replaceSession(session.token, session.api_keys.length > 0 ? AFTER_RESET_PATH : "/");
  }

  return (
    <SignInFrame
      title="Choose a new password"
      lead={
        token
          ? "This signs you in here, and out everywhere else."
          : "Part of this link is missing. Open it again, whole."
      }
    >
      {token && (
        <InlineForm key={token} submit={reset}>
          {(busy) => (
            <>
              <NewPassword />
              <Button type="submit" variant="primary" busy={busy} className="h-9">
                Set password
              </Button>
            </>
          )}
        </InlineForm>
      )}
      <Link href="/" className="text-link justify-self-start text-muted">
        Back to Cortex
      </Link>
    </SignInFrame>
  );
}
