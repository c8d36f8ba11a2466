import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Check, ChevronDown, Plus, User, Users } from "lucide-react";
import { lazy, Suspense, useEffect, useState } from "react";
import { useLocation } from "wouter";
import { allOrgs } from "@/features/workspaces/queries";
import { ROLES } from "@/features/workspaces/roles";
import { chooseWorkspace, useOrgId } from "@/features/workspaces/workspace";
import type { Org } from "@/shared/api/types";
import { CANVASES_PATH, orgPath, USAGE_PATH } from "@/shared/navigation/paths";
import { Avatar } from "@/shared/ui/Avatar";
import { Menu, MenuItem } from "@/shared/ui/Menu";
import { Notice } from "@/shared/ui/Notice";

const NewOrgDialog = lazy(() => import("@/features/orgs/NewOrgDialog"));

/** Pages that list a workspace's things. From any other, switching leads to the canvases. */
const LISTS = ["/memory", "/transcripts", USAGE_PATH];

export function WorkspaceSwitcher() {
  const [path, navigate] = useLocation();
  const orgId = useOrgId();
  const { data: orgs, error, refetch } = useQuery(allOrgs);
  const [creating, setCreating] = useState(false);
  const org = orgs?.find(({ id }) => id === orgId);
  const name = orgId ? (org?.name ?? "Org") : "Personal";

  // The org may be newer than the list. If a fresh list lacks it too, membership has ended.
  const unlisted = orgId !== null && orgs !== undefined && !org;
  useEffect(() => {
    if (!unlisted) return;
    let current = true;
    void refetch().then(({ data, isSuccess }) => {
      if (current && isSuccess && !data.some(({ id }) => id === orgId)) chooseWorkspace(null);
    });
    return () => void (current = false);
  }, [unlisted, orgId, refetch]);

  function choose(id: string | null) {
    if (id === orgId) return;
    navigate(LISTS.includes(path) ? path : CANVASES_PATH);
    chooseWorkspace(id);
  }

  return (
    <>
      <Menu
        label={`Workspace: ${name}`}
        className="w-auto! px-1.5"
        trigger={
          <>
            <Mark org={org} />
            <span className="max-w-32 truncate text-text max-md:hidden">{name}</span>
            <ChevronDown className="-ml-0.5 size-3" />
          </>
        }
      >
        <p className="px-2 py-1 text-sm text-muted">Workspaces</p>
        <div className="max-h-[50vh] overflow-y-auto">
          {[undefined, ...(orgs ?? [])].map((one) => {
            const id = one?.id ?? null;
            return (
              <MenuItem key={id} aria-current={id === orgId} onClick={() => choose(id)}>
                <Mark org={one} />
                <span className="flex-1 truncate">{one?.name ?? "Personal"}</span>{" "}
                {one && <span className="text-sm text-muted">{ROLES[one.role].label}</span>}
                <Check className={clsx(id !== orgId && "invisible")} />
              </MenuItem>
            );
          })}
        </div>
        {error && <Notice tone="error">{error.message}</Notice>}
        <hr className="-mx-1 my-1" />
        {org && (
          <MenuItem onClick={() => navigate(orgPath(org.id))}>
            <Users className="mx-0.5 text-muted" /> Members and settings
          </MenuItem>
        )}
        <MenuItem onClick={() => setCreating(true)}>
          <Plus className="mx-0.5 text-muted" /> New org
        </MenuItem>
      </Menu>
      <Suspense>{creating && <NewOrgDialog onClose={() => setCreating(false)} />}</Suspense>
    </>
  );
}

function Mark({ org }: { org?: Org }) {
  if (org) return <Avatar org name={org.name} />;
  return (
    <span className="grid size-5 shrink-0 place-items-center rounded-md border bg-wash text-text">
      <User className="size-3" />
    </span>
  );
}
