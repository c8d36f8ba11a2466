import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/shared/api/client";
import { me } from "@/shared/api/me";
import { queryClient } from "@/shared/api/queryClient";
import { endSessionBy, renewSession } from "@/shared/api/session";
import type { User } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { InlineForm } from "@/shared/ui/InlineForm";
import { Loaded } from "@/shared/ui/Loaded";
import { NameForm } from "@/shared/ui/NameForm";
import { Notice } from "@/shared/ui/Notice";
import { SettingsFrame } from "@/shared/ui/SettingsFrame";
import { NewPassword } from "../signIn/CredentialFields";
import { signupOptions } from "../signIn/signupOptions";
import { SsoButton } from "../signIn/SsoButton";
import { ApiKeys } from "./ApiKeys";
import { DeleteAccount } from "./DeleteAccount";
import { RemainingKeys } from "./RemainingKeys";

export default function AccountPage() {
  const sso = useQuery(signupOptions).data?.sso;
  return (
    <SettingsFrame>
      <Loaded what="Your account" query={useQuery(me)}>
        {(user) => (
          <>
            <Profile user={user} />
            {user.has_password && <Password email={user.email} />}
            {sso && user.has_password && (
              <Card
                title="Single sign-on"
                description={
                  user.has_sso
                    ? `You can sign in to this account through ${sso}.`
                    : `Sign in to this account through ${sso} too.`
                }
              >
                {!user.has_sso && (
                  <SsoButton linking className="justify-self-start">
                    Connect {sso}
                  </SsoButton>
                )}
              </Card>
            )}
            <ApiKeys />
            <Sessions />
            <DeleteAccount user={user} />
          </>
        )}
      </Loaded>
    </SettingsFrame>
  );
}

function Profile({ user }: { user: User }) {
  async function save(name: string) {
    const saved = await unwrap(api.PATCH("/api/auth/me", { body: { name } }));
    queryClient.setQueryData(me.queryKey, saved);
  }
  return (
    <Card title="Your account" description={`You sign in as ${user.email}. Others see your name.`}>
      <NameForm label="Name" name={user.name ?? ""} save={save} />
    </Card>
  );
}

function Password({ email }: { email: string }) {
  function change(field: (name: string) => string) {
    const body = { current_password: field("current"), new_password: field("password") };
    return renewSession(() => unwrap(api.POST("/api/auth/password", { body })));
  }
  return (
    <Card title="Password" description="Changing it signs you out everywhere else.">
      <InlineForm
        resets
        className="grid gap-2 sm:grid-cols-[1fr_1fr_auto]"
        submit={change}
        outcome={({ api_keys }) => (
          <>
            <Notice tone="success">Your password is changed.</Notice>
            <RemainingKeys keys={api_keys} />
          </>
        )}
      >
        {(busy) => (
          <>
            {/* Tells a password manager which entry to update. */}
            <input hidden readOnly autoComplete="username" value={email} />
            <TextField
              label="Current password"
              name="current"
              type="password"
              autoComplete="current-password"
              required
            />
            <NewPassword />
            <Button type="submit" busy={busy} className="h-8.5 sm:mt-6.5">
              Change password
            </Button>
          </>
        )}
      </InlineForm>
    </Card>
  );
}

function Sessions() {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Card
        title="Sessions"
        description="End your session in every browser, this one included."
        action={<Button onClick={() => setAsking(true)}>Sign out everywhere</Button>}
      />
      {asking && (
        <FormDialog
          title="Sign out everywhere?"
          description="API keys keep working until you revoke them."
          action="Sign out"
          submit={() => endSessionBy(() => api.POST("/api/auth/logout-all"))}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}
