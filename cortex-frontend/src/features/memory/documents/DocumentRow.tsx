import { FileText } from "lucide-react";
import { Link } from "wouter";
import type { DocumentEntry } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { documentPath } from "@/shared/navigation/paths";
import { sizeOf } from "./wording";

/** A document's name and facts. The link covers the nearest positioned element around it. */
export function DocumentRow({ poolId, document }: { poolId: string; document: DocumentEntry }) {
  const { name, subject, version, left_out } = document;
  const facts = [
    subject && `About ${subject}`,
    `Version ${version}`,
    sizeOf(document),
    left_out.length > 0 && `${count(left_out.length, "part")} left out`,
  ];
  return (
    <div className="flex min-w-0 flex-1 gap-2.5">
      <FileText className="mt-0.5 text-memory" />
      <div className="min-w-0 flex-1">
        <Link
          href={documentPath(poolId, document)}
          className="font-medium outline-none after:absolute after:inset-0 after:rounded-lg after:-outline-offset-2 focus-visible:after:outline-2"
        >
          <bdi>{name}</bdi>
        </Link>
        <p className="text-sm text-muted tabular-nums">{facts.filter(Boolean).join(" · ")}</p>
      </div>
    </div>
  );
}
