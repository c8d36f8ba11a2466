import { api } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import type { ApiKey } from "@/shared/api/types";
import { formatDate } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { useAction } from "@/shared/ui/useAction";
import { apiKeys } from "./queries";

/** Lists the API keys after a password change, since whoever knew the old one could make keys. */
export function RemainingKeys({ keys }: { keys: ApiKey[] }) {
  const revoking = useAction({
    mutationFn: () => api.DELETE("/api/keys"),
    onSuccess: () => queryClient.invalidateQueries(apiKeys),
  });
  if (revoking.isSuccess) return <Notice tone="success">Your API keys are revoked.</Notice>;
  if (keys.length === 0) return null;

  return (
    <section aria-label="Keys that still work" className="grid gap-3 rounded-lg border p-3">
      <p>
        <span className="font-medium">
          {keys.length === 1 ? "This API key still works." : "These API keys still work."}
        </span>{" "}
        Anyone who knew your old password could have made one.
      </p>
      <ul className="grid max-h-48 grid-cols-1 gap-2 overflow-y-auto">
        {keys.map((key) => (
          <li key={key.id}>
            <p className="truncate font-medium">{key.name}</p>
            <p className="text-sm text-muted">
              Ends in {key.ending} · Made {formatDate(key.created_at)}
            </p>
          </li>
        ))}
      </ul>
      {revoking.error && <Notice tone="error">{revoking.error.message}</Notice>}
      <Button
        variant="destructive"
        className="justify-self-start"
        busy={revoking.isPending}
        onClick={() => revoking.mutate()}
      >
        Revoke all keys
      </Button>
    </section>
  );
}
