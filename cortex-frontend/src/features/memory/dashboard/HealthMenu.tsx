import { useQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { Link } from "wouter";
import { api, unwrap } from "@/shared/api/client";
import type { HealthPart } from "@/shared/api/types";
import { countMemories } from "@/shared/format/format";
import { dashboardPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { closeMenu, Menu } from "@/shared/ui/Menu";
import { byPool, poolKey } from "../pools/queries";

const GOOD = 80;
const POOR = 60;

export function HealthMenu({ poolId, agent }: { poolId: string; agent?: string }) {
  const {
    data: health,
    error,
    refetch,
  } = useQuery({
    queryKey: poolKey(poolId, "health", agent),
    queryFn: () =>
      unwrap(
        api.GET("/api/pools/{pool_id}/health", {
          params: { ...byPool(poolId), query: { private: agent } },
        }),
      ),
  });
  if (error && !health) {
    return (
      <Button variant="danger" title={error.message} onClick={() => refetch()}>
        Retry health
      </Button>
    );
  }
  if (!health || health.score === null) return null;

  return (
    <Menu
      worded
      label="Health"
      align="end"
      width={380}
      trigger={
        <>
          <Ring score={health.score} className="size-4" /> Health{" "}
          <span className="tabular-nums">{health.score}</span>
        </>
      }
    >
      <div className="flex items-center gap-3 p-3">
        <Ring score={health.score} className="size-9" />
        <div>
          <h2 className="text-lg font-semibold">Health: {health.score} of 100</h2>
          <p className="text-sm text-muted">Each part takes points off, up to its own limit.</p>
        </div>
      </div>
      <ul className="-mx-1 border-t px-1 pt-1">
        {health.parts.map((part) => (
          <li key={part.flag}>
            <Part
              part={part}
              href={dashboardPath({ pool: poolId, private: agent, flag: part.flag })}
            />
          </li>
        ))}
      </ul>
    </Menu>
  );
}

function Ring({ score, className }: { score: number; className: string }) {
  const colour = score >= GOOD ? "text-success" : score >= POOR ? "text-muted" : "text-error";
  return (
    <svg
      aria-hidden
      viewBox="0 0 20 20"
      fill="none"
      strokeWidth={3}
      className={clsx("shrink-0 -rotate-90", colour, className)}
    >
      <circle cx={10} cy={10} r={8} className="stroke-line" />
      <circle
        cx={10}
        cy={10}
        r={8}
        stroke="currentColor"
        pathLength={100}
        strokeDasharray={`${score} 100`}
      />
    </svg>
  );
}

function Part({
  part: { title, meaning, count, weight, lost },
  href,
}: {
  part: HealthPart;
  href: string;
}) {
  const points = lost.toLocaleString(undefined, { maximumFractionDigits: 1 });
  return (
    <Link
      href={href}
      onClick={(event) => closeMenu(event.currentTarget)}
      className="grid gap-1 rounded-lg px-3 py-2 -outline-offset-2 hover:bg-wash"
    >
      <span className="flex items-center gap-1">
        <span className="flex-1 font-medium">{title}</span>{" "}
        <span className={clsx("tabular-nums", count === 0 && "text-muted")}>
          {countMemories(count)}
        </span>
        <ChevronRight className="size-3.5 text-muted" />
      </span>
      <span className="text-sm text-muted">{meaning}</span>
      <span className="flex items-center gap-2 text-xs text-muted tabular-nums">
        <span className="h-1 flex-1 overflow-hidden rounded-full bg-line">
          <span className="block h-full bg-error" style={{ width: `${(lost / weight) * 100}%` }} />
        </span>
        <span className="w-32 text-right">
          {points} of {weight} points lost
        </span>
      </span>
    </Link>
  );
}
