import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { CaseResult } from "@/shared/api/types";

/** A long list of failures opens only its first few. */
export const MOST_OPENED = 3;

export const CASE_LIST = "divide-y overflow-hidden rounded-xl border bg-card shadow-card";

interface CaseRowProps {
  of: Pick<CaseResult, "name" | "subject">;
  /** It is open until the reader closes it. */
  deservesALook: boolean;
  /** At the end of its line. */
  outcome: ReactNode;
  className?: string;
  children: ReactNode;
}

/** One line about a case, which opens on the rest. */
export function CaseRow({ of, deservesALook, outcome, className, children }: CaseRowProps) {
  const [chosen, setChosen] = useState<boolean>();
  const open = chosen ?? deservesALook;
  const name = of.name || "No input";
  return (
    <li aria-label={name}>
      <button
        aria-expanded={open}
        onClick={() => setChosen(!open)}
        className={clsx(
          "flex min-h-11 w-full items-center gap-x-4 px-4 py-2 text-left -outline-offset-2 hover:bg-wash @max-xl:flex-wrap",
          className,
        )}
      >
        <span className="flex min-w-0 flex-1 items-center gap-2 @max-xl:basis-full">
          <ChevronRight className={clsx("size-3.5 text-muted", open && "rotate-90")} />
          <span className="truncate font-medium">{name}</span>{" "}
          {of.subject && !of.subject.startsWith("anonymous:") && (
            <span className="max-w-48 shrink-0 truncate text-sm text-muted">
              about {of.subject}
            </span>
          )}
        </span>{" "}
        {outcome}
      </button>
      {open && <div className="border-t bg-canvas p-4 @xl:pl-9.5">{children}</div>}
    </li>
  );
}
