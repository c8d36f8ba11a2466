import { api } from "@/shared/api/client";
import { Button } from "@/shared/ui/Button";
import { InlineForm } from "@/shared/ui/InlineForm";
import { Notice } from "@/shared/ui/Notice";
import { EmailField } from "./CredentialFields";
import { SignInFrame, TextButton } from "./SignInFrame";

export function ForgotPassword({ mails, onBack }: { mails: boolean; onBack: () => void }) {
  return (
    <SignInFrame
      title="Reset your password"
      lead={
        mails
          ? "Cortex mails you a link that sets a new one."
          : "This Cortex sends no mail. Ask whoever runs it for a link, which they make with:"
      }
    >
      {mails ? (
        <InlineForm
          submit={(field) => api.POST("/api/auth/forgot", { body: { email: field("email") } })}
          outcome={() => (
            <Notice tone="success">
              If that address has an account, a link is on its way. It works for an hour.
            </Notice>
          )}
        >
          {(busy) => (
            <>
              <EmailField autoFocus />
              <Button type="submit" variant="primary" busy={busy} className="h-9">
                Send the link
              </Button>
            </>
          )}
        </InlineForm>
      ) : (
        <code className="rounded-lg bg-wash px-3 py-2 text-sm">cortex reset-link YOUR-EMAIL</code>
      )}
      <TextButton autoFocus={!mails} onClick={onBack}>
        Back to sign-in
      </TextButton>
    </SignInFrame>
  );
}
