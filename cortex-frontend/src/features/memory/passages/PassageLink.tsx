import { FileText, History } from "lucide-react";
import { Link } from "wouter";
import type { Passage } from "@/shared/api/types";
import type { Quoted } from "@/shared/format/passages";
import { documentPath } from "@/shared/navigation/paths";
import { PassageSource } from "@/shared/ui/PassageText";
import { Tag } from "@/shared/ui/Tag";

export type LocatedPassage = Quoted &
  Pick<Passage, "id" | "pool_id" | "subject"> &
  Partial<Pick<Passage, "is_current">>;

export const passagePath = ({ id, pool_id, document, subject }: LocatedPassage) =>
  documentPath(pool_id, { name: document, subject }, { passage: id });

export function OldVersionTag({ passage }: { passage: LocatedPassage }) {
  if (passage.is_current !== false) return null;
  return (
    <Tag icon={History} title="The document no longer says this">
      Old version
    </Tag>
  );
}

/** Names a passage's place, and opens its document there. */
export function PassageLink(props: { passage: LocatedPassage; className?: string }) {
  const { passage, className = "rounded-xs hover:underline" } = props;
  return (
    <p className="flex gap-1.5 text-sm">
      <FileText className="mt-0.5 size-3.5 text-memory" />
      <span className="min-w-0">
        <Link href={passagePath(passage)} className={className}>
          <PassageSource passage={passage} />
        </Link>{" "}
        <OldVersionTag passage={passage} />
      </span>
    </p>
  );
}
