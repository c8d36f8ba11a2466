import {
  Files,
  List,
  MessageCircleQuestion,
  MessagesSquare,
  Stamp,
  TriangleAlert,
  User,
  Waypoints,
} from "lucide-react";
import type { Pool } from "@/shared/api/types";
import { useAddress, type Params } from "@/shared/navigation/address";
import { Tab } from "@/shared/ui/Tab";
import { ConflictCount } from "../conflicts/ConflictCount";
import { ProposalCount } from "../proposals/ProposalCount";

function viewsOf(pool: Pool, params: Params) {
  const views = [
    { name: "list", label: "List", icon: List, offered: true },
    { name: "graph", label: "Graph", icon: Waypoints, offered: true },
    { name: "messages", label: "Messages", icon: MessagesSquare, offered: true },
    { name: "documents", label: "Documents", icon: Files, offered: !params.private },
    { name: "conflicts", label: "Conflicts", icon: TriangleAlert, offered: true },
    { name: "proposals", label: "Proposals", icon: Stamp, offered: pool.org_id },
    // Recall can be tried on a pool, and not on an agent's private memory.
    {
      name: "question",
      label: "Try a question",
      icon: MessageCircleQuestion,
      offered: !params.private,
    },
    { name: "subject", label: `About ${params.subject}`, icon: User, offered: params.subject },
  ] as const;
  return views.filter(({ offered }) => offered);
}

export const currentView = (pool: Pool, params: Params) =>
  viewsOf(pool, params).find(({ name }) => name === params.view)?.name ?? "list";

export function ViewTabs({ pool }: { pool: Pool }) {
  const { params, hrefWith } = useAddress();
  const view = currentView(pool, params);
  return (
    <nav
      aria-label="Views"
      className="flex shrink-0 flex-wrap gap-x-5 border-b px-6 max-sm:gap-x-4"
    >
      {viewsOf(pool, params).map(({ name, label, icon: Icon }) => (
        <Tab
          key={name}
          href={hrefWith({ view: name === "list" ? null : name })}
          current={name === view}
        >
          <Icon className="@max-md:hidden" /> <span className="max-w-40 truncate">{label}</span>{" "}
          {name === "documents" && pool.documents > 0 && (
            <span className="text-sm font-normal text-muted tabular-nums">
              {pool.documents.toLocaleString()}
            </span>
          )}
          {name === "conflicts" && <ConflictCount amount={pool.open_conflicts} />}
          {name === "proposals" && <ProposalCount poolId={pool.id} />}
        </Tab>
      ))}
    </nav>
  );
}
