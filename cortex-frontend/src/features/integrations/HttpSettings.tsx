import { useQuery } from "@tanstack/react-query";
import { KeyRound, Plus, ShieldCheck, type LucideIcon } from "lucide-react";
import { useState } from "react";
import { api, unwrap } from "@/shared/api/client";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { PreapprovalDialog, SecretDialog } from "./HttpDialogs";

interface Entry {
  kind: "secret" | "preapproval";
  id: string;
  title: string;
  detail?: string;
}

const LOSSES = {
  secret: "Requests that name it will fail until it is added again.",
  preapproval: "Such requests will wait for an approval again.",
};

/** An org's, or else the reader's own. */
export function HttpSettings({ orgId, manages }: { orgId?: string; manages: boolean }) {
  const query = { org_id: orgId };
  const settings = useQuery({
    queryKey: ["http", orgId],
    queryFn: () => unwrap(api.GET("/api/http", { params: { query } })),
  });
  const [adding, setAdding] = useState<Entry["kind"]>();
  const [deleting, setDeleting] = useState<Entry>();
  const sent = (call: Promise<unknown>) => call.then(() => settings.refetch());
  const close = () => setAdding(undefined);
  const onDelete = manages ? setDeleting : undefined;
  const whose = orgId ? "this org’s canvases" : "your personal canvases";
  const adder = (kind: Entry["kind"], label: string) =>
    manages && (
      <Button onClick={() => setAdding(kind)}>
        <Plus /> {label}
      </Button>
    );

  return (
    <Loaded what="The HTTP settings" query={settings}>
      {({ secrets, preapprovals }) => (
        <>
          {!manages && <p className="text-muted">The org’s admins can change these.</p>}
          <Card
            title="HTTP secrets"
            description={`Keys that the HTTP tools send for ${whose}${orgId ? "" : " and your assistant"}.`}
            action={adder("secret", "Add secret")}
          >
            <Entries
              icon={KeyRound}
              onDelete={onDelete}
              entries={secrets.map(({ id, name, header, origin }) => ({
                kind: "secret",
                id,
                title: name,
                detail: `Sent as ${header}, only to ${origin}`,
              }))}
            />
          </Card>
          <Card
            title="Pre-approved requests"
            description={`On ${whose}, a tool node with this method and origin written into it asks nobody. Agents read from these origins unasked, and always ask before they write.`}
            action={adder("preapproval", "Add pre-approval")}
          >
            <Entries
              icon={ShieldCheck}
              onDelete={onDelete}
              entries={preapprovals.map(({ id, method, origin }) => ({
                kind: "preapproval",
                id,
                title: `${method} ${origin}`,
              }))}
            />
          </Card>
          {adding === "secret" && (
            <SecretDialog
              taken={secrets.map(({ name }) => name)}
              save={(body) => sent(api.POST("/api/http/secrets", { params: { query }, body }))}
              onClose={close}
            />
          )}
          {adding === "preapproval" && (
            <PreapprovalDialog
              save={(body) => sent(api.POST("/api/http/preapprovals", { params: { query }, body }))}
              onClose={close}
            />
          )}
          {deleting && (
            <FormDialog
              destructive
              title={`Delete “${deleting.title}”?`}
              description={LOSSES[deleting.kind]}
              action="Delete"
              submit={() =>
                sent(
                  api.DELETE("/api/http/{kind}s/{entry_id}", {
                    params: { query, path: { kind: deleting.kind, entry_id: deleting.id } },
                  }),
                )
              }
              onClose={() => setDeleting(undefined)}
            />
          )}
        </>
      )}
    </Loaded>
  );
}

interface EntriesProps {
  icon: LucideIcon;
  entries: Entry[];
  onDelete?: (entry: Entry) => void;
}

function Entries({ icon: Icon, entries, onDelete }: EntriesProps) {
  if (entries.length === 0) return <p className="border-t pt-4 text-muted">None yet.</p>;
  return (
    <ul className="-mb-2 divide-y border-t">
      {entries.map((entry) => (
        <li key={entry.id} className="flex min-h-14 items-center gap-3 py-2">
          <Icon className="mx-1.5 text-muted" />
          <div className="min-w-0 flex-1">
            <p className="font-medium">{entry.title}</p>
            {entry.detail && <p className="text-sm text-muted">{entry.detail}</p>}
          </div>
          {onDelete && (
            <Button
              variant="danger"
              aria-label={`Delete ${entry.title}`}
              onClick={() => onDelete(entry)}
            >
              Delete
            </Button>
          )}
        </li>
      ))}
    </ul>
  );
}
