import { clsx } from "clsx";
import { Archive, History, Hourglass, Lock, TriangleAlert } from "lucide-react";
import type { Memory } from "@/shared/api/types";
import { formatDate } from "@/shared/format/format";
import { isPrivate, isProposal } from "../pools/scopes";
import { Caveats } from "./Caveats";
import { MemoryLink, SourceLink, SubjectLink } from "./MemoryLink";

export function MemoryList({
  memories,
  omitSubject,
}: {
  memories: Memory[];
  omitSubject?: boolean;
}) {
  return (
    <ul className="grid grid-cols-1 gap-2 empty:hidden">
      {memories.map((memory) => (
        <li
          key={`${memory.id}:${memory.version}`}
          className={clsx("relative rounded-lg px-3 py-2", tintOf(memory))}
        >
          <MemoryLink
            memory={memory}
            className="block whitespace-pre-wrap outline-none after:absolute after:inset-0 after:rounded-lg hover:after:ring hover:after:ring-edge/50 focus-visible:after:outline-2"
          />
          <div className="mt-0.5 flex flex-wrap items-center justify-between gap-x-3">
            <Provenance memory={omitSubject ? { ...memory, subject: null } : memory} />
            <MemoryBadges memory={memory} />
          </div>
        </li>
      ))}
    </ul>
  );
}

function tintOf({ status, disputed }: Memory) {
  if (status !== "active") return "bg-wash";
  return disputed ? "bg-error/7" : "bg-memory/7";
}

/** Where it is `stackable` and its container is narrow, each part gets a line. */
export function Provenance({ memory, stackable }: { memory: Memory; stackable?: boolean }) {
  const dot = (
    <span className={clsx(stackable && "@max-md:invisible @max-md:block @max-md:h-0")}> · </span>
  );
  return (
    <p className="text-xs text-muted">
      {isPrivate(memory) && (
        <>
          <Lock className="inline size-3 align-[-1.5px]" /> Private ·{" "}
        </>
      )}
      {/* Whoever sent a transcript in is not who spoke in it. */}
      {(!memory.source.execution_id && memory.said_by) || <SourceLink source={memory.source} />}
      {dot}
      {formatDate(memory.created_at)}
      {memory.subject && (
        <>
          {dot}about <SubjectLink of={memory} />
        </>
      )}
    </p>
  );
}

export function MemoryBadges({ memory }: { memory: Memory }) {
  return (
    <span className="flex flex-wrap items-center gap-x-3 empty:hidden">
      <Caveats memory={memory} />
      <StatusBadge memory={memory} />
    </span>
  );
}

const STANDINGS = {
  disputed: { word: "Disputed", icon: TriangleAlert, colour: "text-error" },
  proposed: { word: "Proposed", icon: Hourglass, colour: "text-muted" },
  superseded: { word: "Superseded", icon: History, colour: "text-muted" },
  retired: { word: "Retired", icon: Archive, colour: "text-muted" },
};

/** A badge for a memory that is disputed, proposed, superseded or retired. */
export function StatusBadge({ memory }: { memory: Memory }) {
  const { status, disputed } = memory;
  const standing =
    status !== "active" ? status : isProposal(memory) ? "proposed" : disputed && "disputed";
  if (!standing) return null;
  const { word, icon: Icon, colour } = STANDINGS[standing];
  return (
    <span
      className={clsx(
        "inline-flex shrink-0 items-center gap-1 text-xs font-medium whitespace-nowrap",
        colour,
      )}
    >
      <Icon className="size-3" /> {word}
    </span>
  );
}
