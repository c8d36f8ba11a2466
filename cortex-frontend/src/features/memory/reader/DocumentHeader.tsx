import { ArrowLeft, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { mayEdit } from "@/features/workspaces/roles";
import type { DocumentText } from "@/shared/api/types";
import { formatDate, formatMoment } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { dashboardPath } from "@/shared/navigation/paths";
import { IconButton } from "@/shared/ui/Button";
import { EraseDocument } from "../documents/EraseDocument";
import { sizeOf } from "../documents/wording";
import { usePool } from "../pools/queries";

export function DocumentHeader({ poolId, document }: { poolId: string; document: DocumentText }) {
  const { name, subject, version, versions, author, created_at } = document;
  const [, navigate] = useLocation();
  const { change } = useAddress();
  const pool = usePool(poolId);
  const [erasing, setErasing] = useState(false);
  const list = dashboardPath({ pool: poolId, view: "documents" });
  // Only the latest versions are listed, and a citation can lead to any.
  const offered = versions.some((it) => it.version === version)
    ? versions
    : [...versions, document];
  const facts = [subject && `About ${subject}`, sizeOf(document), formatMoment(created_at), author];

  return (
    <div className="flex shrink-0 flex-wrap items-end gap-x-4 gap-y-2 pt-3 pr-4 pb-1 pl-6">
      <div className="grid min-w-0 flex-1 basis-64 grid-cols-1">
        <Link
          href={list}
          className="flex max-w-full items-center gap-1 justify-self-start rounded font-medium text-muted hover:text-text"
        >
          <ArrowLeft className="size-3.5" />
          <span className="truncate">Documents{pool && ` in ${pool.name}`}</span>
        </Link>
        <h1 title={name} className="truncate text-xl font-semibold tracking-tight">
          <bdi>{name}</bdi>
        </h1>
        <p className="text-muted tabular-nums">{facts.filter(Boolean).join(" · ")}</p>
      </div>
      <div className="flex items-center gap-1">
        <select
          aria-label="Version"
          value={version}
          onChange={({ target }) => change({ version: target.value, passage: null })}
          className="control field-sizing-content h-8 w-auto py-0"
        >
          {offered.map((it, index) => (
            <option key={it.version} value={it.version}>
              Version {it.version} · {index === 0 ? "Current" : formatDate(it.created_at)}
            </option>
          ))}
        </select>
        {mayEdit(pool) && (
          <IconButton
            label="Erase document"
            className="hover:text-error"
            onClick={() => setErasing(true)}
          >
            <Trash2 />
          </IconButton>
        )}
      </div>
      {erasing && (
        <EraseDocument
          poolId={poolId}
          document={document}
          onErased={() => navigate(list, { replace: true })}
          onClose={() => setErasing(false)}
        />
      )}
    </div>
  );
}
