import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Database, FileText, Lock, Plus, Workflow, type LucideIcon } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useMayCreate } from "@/features/workspaces/queries";
import type { Pool } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { dashboardPath } from "@/shared/navigation/paths";
import { ConflictCount } from "../conflicts/ConflictCount";
import { PoolNameDialog } from "../pools/PoolNameDialog";
import { poolFacets } from "../pools/queries";

const GROUPS = [
  { kind: "canvas", title: "Canvas pools", icon: Workflow },
  { kind: "named", title: "Named pools", icon: Database },
] as const;

export function PoolPicker({ pools, current }: { pools: Pool[]; current?: Pool }) {
  const { params } = useAddress();
  const [, navigate] = useLocation();
  const mayCreate = useMayCreate();
  const [creating, setCreating] = useState(false);

  return (
    <nav
      aria-label="Pools"
      className="relative shrink-0 overflow-y-auto p-2 max-md:max-h-36 max-md:border-b md:w-58 md:border-r 2xl:w-68"
    >
      {GROUPS.map(({ kind, title, icon }) => (
        <div key={kind}>
          <p className="px-2 pt-3 pb-1 text-sm font-medium text-muted">{title}</p>
          <ul aria-label={title} className="grid grid-cols-1 gap-px">
            {pools
              .filter((pool) => pool.kind === kind)
              .map((pool) => (
                <li key={pool.id}>
                  <Entry
                    href={dashboardPath({ pool: pool.id, view: params.view })}
                    current={pool === current && !params.private}
                    icon={icon}
                    name={pool.name}
                    memories={pool.memories}
                    documents={pool.documents}
                  >
                    <ConflictCount amount={pool.open_conflicts} />
                  </Entry>
                  {pool === current && <PrivateMemories pool={pool} current={params.private} />}
                </li>
              ))}
          </ul>
        </div>
      ))}
      {mayCreate && (
        <button className="menu-item text-muted hover:text-text" onClick={() => setCreating(true)}>
          <Plus /> New pool
        </button>
      )}
      {creating && (
        <PoolNameDialog
          onSaved={({ id }) => navigate(dashboardPath({ pool: id }))}
          onClose={() => setCreating(false)}
        />
      )}
    </nav>
  );
}

function PrivateMemories({ pool, current }: { pool: Pool; current?: string }) {
  const agents = useQuery(poolFacets(pool.id)).data?.private;
  if (!agents?.length) return null;
  return (
    <ul aria-label="Agents’ private memories" className="my-px ml-4 border-l pl-1.5">
      {agents.map(({ value, label, count }) => (
        <li key={value}>
          <Entry
            href={dashboardPath({ pool: pool.id, private: value })}
            current={value === current}
            icon={Lock}
            name={label}
            memories={count}
          />
        </li>
      ))}
    </ul>
  );
}

interface EntryProps {
  href: string;
  current: boolean;
  icon: LucideIcon;
  name: string;
  memories: number;
  documents?: number;
  children?: ReactNode;
}

function Entry({ href, current, icon: Icon, name, memories, documents, children }: EntryProps) {
  return (
    <Link
      href={href}
      title={name}
      aria-current={current}
      className={clsx("menu-item", current && "bg-line/60! font-medium")}
    >
      <Icon className={current ? "text-memory" : "text-muted"} />
      <span className="flex-1 truncate">{name}</span> {children}{" "}
      <span className="text-sm font-normal whitespace-nowrap text-muted tabular-nums">
        {documents && !memories ? (
          <>
            <FileText className="inline size-3 align-[-1.5px]" /> {documents.toLocaleString()}
            <span className="sr-only"> {documents === 1 ? "document" : "documents"}</span>
          </>
        ) : (
          <>
            {memories.toLocaleString()}
            <span className="sr-only"> {memories === 1 ? "memory" : "memories"}</span>
          </>
        )}
      </span>
    </Link>
  );
}
