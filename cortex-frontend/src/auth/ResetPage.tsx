import { Link } from "wouter";
import { api, unwrap } from "@/api/client";
import { Button } from "@/ui/Button";
import { InlineForm } from "@/ui/InlineForm";
import { Doorway } from "./Doorway";
import { NewPassword } from "./NewPassword";
import { AFTER_RESET_PATH } from "./paths";
import { replaceSession } from "./session";
import { useLinkToken } from "./useLinkToken";

export default function ResetPage() {
  const token = useLinkToken();

  async function reset(field: (name: string) => string) {
    const body = { token, password: field("password") };
    const session = await unwrap(api.POST("/api/auth/reset", { body }));
    replaceSession(session.token, session.api_keys.length > 0 ? AFTER_RESET_PATH : "/");
  }

  return (
    <Doorway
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
    </Doorway>
  );
}
