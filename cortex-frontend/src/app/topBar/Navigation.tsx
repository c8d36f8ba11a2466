import { useQuery } from "@tanstack/react-query";
import { Database, Inbox, ListChecks, MessageCircle, ScrollText, Workflow } from "lucide-react";
import { Link, useLocation } from "wouter";
import { ApprovalCount } from "@/features/approvals/ApprovalCount";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { ConflictCount } from "@/features/memory/conflicts/ConflictCount";
import { allPools } from "@/features/memory/pools/queries";
import { useInWorkspace, useOrgId } from "@/features/workspaces/workspace";
import { APPROVALS_PATH, ASSISTANT_PATH, canvasPath, TASKS_PATH } from "@/shared/navigation/paths";

export function Navigation() {
  const [location] = useLocation();
  const orgId = useOrgId();
  const canvasId = useCanvas((canvas) => canvas.orgId === orgId && canvas.id);
  const pools = useInWorkspace(useQuery(allPools).data) ?? [];
  const conflicts = pools.reduce((sum, pool) => sum + pool.open_conflicts, 0);

  const destinations = [
    {
      name: "Canvas",
      icon: Workflow,
      href: canvasId ? canvasPath(canvasId) : "/",
      pages: /^\/(canvases|evaluations)/,
    },
    { name: "Assistant", icon: MessageCircle, href: ASSISTANT_PATH, pages: /^\/assistant/ },
    { name: "Tasks", icon: ListChecks, href: TASKS_PATH, pages: /^\/tasks/ },
    {
      name: "Memory",
      icon: Database,
      href: "/memory",
      pages: /^\/memory/,
      badge: <ConflictCount amount={conflicts} />,
    },
    {
      name: "Transcripts",
      icon: ScrollText,
      href: "/transcripts",
      pages: /^\/(transcripts|batches|comparisons|actions)/,
    },
    {
      name: "Approvals",
      icon: Inbox,
      href: APPROVALS_PATH,
      pages: /^\/approvals/,
      badge: <ApprovalCount />,
    },
  ];

  return (
    <nav
      aria-label="Main"
      className="flex shrink-0 gap-0.5 max-sm:flex-1 max-sm:gap-0 max-sm:overflow-x-auto"
    >
      {destinations.map(({ name, icon: Icon, href, pages, badge }) => (
        <Link
          key={name}
          href={href}
          title={name}
          aria-current={pages.test(location) ? "page" : undefined}
          className="relative flex h-8 items-center gap-1.5 rounded-lg px-2 max-sm:gap-0.5 max-sm:px-1.5 max-sm:-outline-offset-2 font-medium text-muted transition-colors hover:text-text aria-[current]:bg-wash aria-[current]:text-text"
        >
          <Icon />
          <span className="max-lg:sr-only">{name}</span> {badge}
        </Link>
      ))}
    </nav>
  );
}
