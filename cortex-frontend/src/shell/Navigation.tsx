import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { ApprovalCount } from "@/approvals/ApprovalCount";
import { APPROVALS_PATH } from "@/approvals/paths";
import { useCanvas } from "@/canvas/canvasStore";
import { canvasPath } from "@/canvas/requests";
import { ConflictCount } from "@/conflicts/ConflictCount";
import { allPools } from "@/memory/queries";

export function Navigation() {
  const canvasId = useCanvas((canvas) => canvas.id);
  const { data: pools = [] } = useQuery(allPools);
  const conflicts = pools.reduce((sum, pool) => sum + pool.open_conflicts, 0);

  return (
    <nav aria-label="Main" className="ml-1 flex shrink-0 gap-0.5">
      <Destination href={canvasId ? canvasPath(canvasId) : "/"} section="/canvases">
        Canvas
      </Destination>
      <Destination href="/memory" section="/memory">
        Memory <ConflictCount amount={conflicts} />
      </Destination>
      <Destination href={APPROVALS_PATH} section={APPROVALS_PATH}>
        Approvals <ApprovalCount />
      </Destination>
    </nav>
  );
}

interface DestinationProps {
  href: string;
  /** How the addresses of its pages begin. */
  section: string;
  children: ReactNode;
}

function Destination({ href, section, children }: DestinationProps) {
  const [location] = useLocation();
  return (
    <Link
      href={href}
      aria-current={location.startsWith(section) ? "page" : undefined}
      className="flex h-8 items-center gap-1.5 rounded-lg px-2.5 font-medium text-muted transition-colors hover:text-text aria-[current]:bg-wash aria-[current]:text-text"
    >
      {children}
    </Link>
  );
}
