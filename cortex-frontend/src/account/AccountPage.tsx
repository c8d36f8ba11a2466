import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, unwrap } from "@/api/client";
import { queryClient } from "@/api/queryClient";
import type { User } from "@/api/types";
import { me, signupOptions } from "@/auth/me";
import { NewPassword } from "@/auth/NewPassword";
import { endSessionBy, renewSession } from "@/auth/session";
import { SsoButton } from "@/auth/SsoButton";
import { SettingsFrame } from "@/shell/SettingsFrame";
import { Button } from "@/ui/Button";
import { Card } from "@/ui/Card";
import { TextField } from "@/ui/Fields";
import { FormDialog } from "@/ui/Form";
import { InlineForm } from "@/ui/InlineForm";
import { Loaded } from "@/ui/Loaded";
import { NameForm } from "@/ui/NameForm";
import { Notice } from "@/ui/Notice";
import { ApiKeys } from "./ApiKeys";
import { DeleteAccount } from "./DeleteAccount";
import { SurvivingKeys } from "./SurvivingKeys";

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
            <SurvivingKeys keys={api_keys} />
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
