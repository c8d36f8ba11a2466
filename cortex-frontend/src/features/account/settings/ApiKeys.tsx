import { useQuery } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "@/shared/api/client";
import type { ApiKey } from "@/shared/api/types";
import { formatDate, formatMoment } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { Copyable } from "@/shared/ui/Copyable";
import { TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { InlineForm } from "@/shared/ui/InlineForm";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { KeyLimit, LimitField, limitFrom } from "./KeyLimits";
import { apiKeys } from "./queries";

export function ApiKeys() {
  const keys = useQuery(apiKeys);
  const [deleting, setDeleting] = useState<ApiKey>();
  const refresh = () => keys.refetch();
  const create = (name: string, limit: string) =>
    unwrap(api.POST("/api/keys", { body: { name, ...limitFrom(limit) } })).finally(refresh);
  const revoke = (key_id: string) =>
    api.DELETE("/api/keys/{key_id}", { params: { path: { key_id } } }).finally(refresh);

  return (
    <Card
      title="API keys"
      description="A key gives a script your access, or a part of it, until you revoke it."
    >
      <InlineForm
        resets
        className="grid grid-cols-1 items-end sm:grid-cols-[1fr_1fr_auto] gap-2"
        submit={(field) => create(field("name").trim(), field("limit"))}
        outcome={(made) =>
          keys.data?.some(({ id }) => id === made.id) && (
            <Notice tone="success">
              Copy this key now. It won’t be shown again.
              <Copyable label="New API key" text={made.key} />
            </Notice>
          )
        }
      >
        {(busy) => (
          <>
            <TextField
              label="Key name"
              name="name"
              placeholder="Nightly import"
              autoComplete="off"
              maxLength={200}
              required
            />
            <LimitField name="limit" />
            <Button type="submit" busy={busy} className="h-8.5">
              Create key
            </Button>
          </>
        )}
      </InlineForm>
      <Loaded what="Your keys" query={keys}>
        {(all) => (
          <ul aria-label="Your keys" className="-mb-2 divide-y border-t empty:hidden">
            {all.map((key) => (
              <li key={key.id} className="flex items-center gap-3 py-2">
                <KeyRound className="mx-1.5 text-muted" />
                <div className="min-w-0 flex-1">
                  <p className="truncate font-medium">{key.name}</p>
                  <p className="text-sm">
                    <KeyLimit of={key} />
                  </p>
                  <p className="text-sm text-muted">
                    Ends in {key.ending} · Made {formatDate(key.created_at)} ·{" "}
                    {key.last_used_at
                      ? `Last used ${formatMoment(key.last_used_at)}`
                      : "Never used"}
                  </p>
                </div>
                <Button
                  variant="danger"
                  aria-label={`Revoke ${key.name}`}
                  onClick={() => setDeleting(key)}
                >
                  Revoke
                </Button>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {deleting && (
        <FormDialog
          destructive
          title={`Revoke “${deleting.name}”?`}
          description="Whatever uses this key stops working at once."
          action="Revoke key"
          submit={() => revoke(deleting.id)}
          onClose={() => setDeleting(undefined)}
        />
      )}
    </Card>
  );
}
