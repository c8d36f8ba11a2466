import { useQuery } from "@tanstack/react-query";
import { api, isMissing, unwrap } from "@/shared/api/client";
import { me } from "@/shared/api/me";
import { useAddress } from "@/shared/navigation/address";
import { Button } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { useAction } from "@/shared/ui/useAction";
import { SignInFrame, TextButton } from "./SignInFrame";
import { signOut } from "./signOut";

/** Where a person lets a program use MCP in their name. */
export default function ConsentPage() {
  const { request = "" } = useAddress().params;
  const user = useQuery(me).data;
  const asking = useQuery({
    queryKey: ["oauth", request],
    queryFn: () => unwrap(api.POST("/api/oauth/request", { body: { request } })),
    staleTime: Infinity,
  });
  const answering = useAction({
    mutationFn: (allow: boolean) =>
      unwrap(api.POST("/api/oauth/consent", { body: { request, allow } })),
    onSuccess: ({ url }) => location.assign(url),
  });

  if (isMissing(asking.error))
    return (
      <SignInFrame
        title="This request has expired"
        lead="Go back to the program that sent you here, and connect again."
      />
    );
  if (asking.error)
    return <Failure title="The request didn’t load" error={asking.error} retry={asking.refetch} />;
  if (!asking.data) return <Loading />;

  const { client_name, returns_to } = asking.data;
  // An app's own address opens the app, and leaves this page where it is.
  if (answering.isSuccess)
    return (
      <SignInFrame
        title={answering.variables ? "Access allowed" : "Access denied"}
        lead={`Returning you to ${returns_to}. You can close this page afterwards.`}
      />
    );

  const choice = (allow: boolean) => ({
    busy: answering.isPending && answering.variables === allow,
    onClick: () => answering.mutate(allow),
    className: "h-9 flex-1",
  });
  return (
    <SignInFrame
      title="Allow access?"
      lead="A program asks to run your canvases and to read and change your memories, over MCP."
    >
      <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-2 rounded-xl border p-4 [&>dd]:font-medium [&>dt]:text-muted">
        <dt>Calls itself</dt>
        <dd>{client_name}</dd>
        <dt>Returns to</dt>
        <dd>{returns_to}</dd>
        <dt>Acts as</dt>
        <dd>{user?.email}</dd>
      </dl>
      <p className="text-muted">
        Any program can give any name, so allow it only if you have just connected it yourself. You
        can revoke it under API keys, in your account’s settings.
      </p>
      {answering.error && <Notice tone="error">{answering.error.message}</Notice>}
      <div className="flex gap-2">
        <Button {...choice(false)}>Deny</Button>
        <Button variant="primary" {...choice(true)}>
          Allow
        </Button>
      </div>
      <TextButton onClick={() => signOut({ stay: true })}>Use another account</TextButton>
    </SignInFrame>
  );
}
