import { clsx } from "clsx";
import { FileText } from "lucide-react";
import { Link } from "wouter";
import type { Passage } from "@/shared/api/types";
import { bodyOf } from "@/shared/format/passages";
import { PassageSource } from "@/shared/ui/PassageText";
import { OldVersionTag, passagePath } from "./PassageLink";

/** Those of `given` that are `cited`, once each. An erased one can't be opened, and is left out. */
export const citedAmong = (given: Passage[], cited: string[] = []) =>
  [...new Set(cited)].flatMap((id) => given.find((it) => it.id === id && it.text) ?? []);

/** Links to the passages that an answer rests on. */
export function Citations({ passages, className }: { passages: Passage[]; className?: string }) {
  if (passages.length === 0) return null;
  return (
    <div
      role="group"
      aria-label="Sources"
      className={clsx("flex flex-wrap items-center gap-1.5 text-sm", className)}
    >
      <span className="mr-0.5 text-muted">Sources</span>
      {passages.map((passage) => (
        <Link
          key={passage.id}
          href={passagePath(passage)}
          title={bodyOf(passage)}
          className="flex min-h-6 max-w-full min-w-0 items-center gap-1.5 rounded-lg border bg-card px-2 py-0.5 hover:bg-wash"
        >
          <FileText className="size-3.5 text-memory" />
          <span className="line-clamp-2">
            <PassageSource passage={passage} />
          </span>{" "}
          <OldVersionTag passage={passage} />
        </Link>
      ))}
    </div>
  );
}
