import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { byOrg } from "@/features/workspaces/queries";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import type { AuditEntry } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { Card } from "@/shared/ui/Card";
import { Options } from "@/shared/ui/Fields";
import { LoadedItems } from "@/shared/ui/Loaded";
import { EmptyState } from "@/shared/ui/Placeholders";
import { ShowMore } from "@/shared/ui/ShowMore";

type Action = AuditEntry["action"];

const ACTIONS: Record<Action, string> = {
  invited: "Invited",
  revoked: "Revoked",
  joined: "Joined",
  changed_role: "Changed a role",
  removed: "Removed",
  left: "Left",
  shared: "Shared",
  configured: "Configured",
  deleted: "Deleted",
  corrected: "Corrected",
  retired: "Retired",
  restored: "Restored",
  confirmed: "Confirmed",
  erased: "Erased",
  resolved: "Resolved",
  undid: "Undid",
  approved: "Approved",
  rejected: "Rejected",
};

export function AuditLog({ orgId }: { orgId: string }) {
  const [action, setAction] = useState<Action>();
  const log = useInfiniteQuery({
    queryKey: ["orgs", orgId, "audit", action],
    staleTime: 0,
    queryFn: ({ pageParam: cursor }) =>
      unwrap(
        api.GET("/api/orgs/{org_id}/audit", {
          params: { ...byOrg(orgId), query: { action, cursor } },
        }),
      ),
    ...BY_CURSOR,
  });

  return (
    <Card
      title="Audit log"
      description="Who did what, newest first. It never quotes a memory."
      action={
        <select
          aria-label="Action"
          className="control h-8 w-40 py-0"
          value={action ?? ""}
          onChange={({ target }) => setAction((target.value as Action) || undefined)}
        >
          <option value="">Any action</option>
          <Options labels={ACTIONS} />
        </select>
      }
    >
      <LoadedItems what="The log" query={log}>
        {(entries) => <Entries entries={entries} />}
      </LoadedItems>
      <ShowMore of={log} />
    </Card>
  );
}

function Entries({ entries }: { entries: AuditEntry[] }) {
  if (entries.length === 0)
    return <EmptyState title="No entries">Nothing of this kind has happened yet.</EmptyState>;
  return (
    <table className="w-full table-fixed text-left align-baseline **:[td,th]:py-2 **:[td,th]:pr-3">
      <thead className="text-sm text-muted **:font-medium">
        <tr>
          <th className="w-2/5 sm:w-60">Who and when</th>
          <th className="w-1/4 sm:w-30">Action</th>
          <th>What</th>
        </tr>
      </thead>
      <tbody>
        {entries.map(({ id, at, actor, action, detail }) => (
          <tr key={id} className="border-t align-baseline">
            <td>
              <p className="font-medium">{actor}</p>
              <p className="text-sm text-muted tabular-nums">{formatMoment(at)}</p>
            </td>
            <td>{ACTIONS[action] ?? action}</td>
            <td className="text-muted">{detail}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
