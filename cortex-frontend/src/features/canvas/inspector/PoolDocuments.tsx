import { useInfiniteQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { poolIdOf, useCanvas } from "@/features/drawing/store/canvasStore";
import { AddDocuments } from "@/features/memory/documents/AddDocuments";
import { AdditionStatus } from "@/features/memory/documents/AdditionStatus";
import { DocumentRow } from "@/features/memory/documents/DocumentRow";
import { poolDocuments } from "@/features/memory/documents/queries";
import { usePool } from "@/features/memory/pools/queries";
import { mayEdit } from "@/features/workspaces/roles";
import type { NodeOf } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { dashboardPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { LoadedItems } from "@/shared/ui/Loaded";
import { Section } from "@/shared/ui/SidePanel";

const MOST_SHOWN = 3;

export function PoolDocuments({ spec }: { spec: NodeOf<"memory"> }) {
  const poolId = useCanvas((canvas) => poolIdOf(canvas, spec));
  const pool = usePool(poolId);
  const pages = useInfiniteQuery({ ...poolDocuments(poolId), enabled: !!pool?.documents });
  const [adding, setAdding] = useState(false);
  if (!pool) return null;

  return (
    <Section
      title="Documents"
      aside={
        mayEdit(pool) && (
          <Button variant="quiet" className="h-7 text-sm" onClick={() => setAdding(true)}>
            <Plus className="size-3.5" /> Add documents
          </Button>
        )
      }
    >
      <AdditionStatus poolId={poolId} />
      {pool.documents === 0 ? (
        <p className="text-muted">
          None yet.{mayEdit(pool) && " Drop manuals, policies or code on the pool."}
        </p>
      ) : (
        <LoadedItems what="The documents" query={pages}>
          {(documents) => (
            <ul className="-mx-2 -my-1">
              {documents.slice(0, MOST_SHOWN).map((document) => (
                <li key={document.id} className="relative rounded-lg px-2 py-1 hover:bg-wash">
                  <DocumentRow poolId={poolId} document={document} />
                </li>
              ))}
            </ul>
          )}
        </LoadedItems>
      )}
      {pool.documents > MOST_SHOWN && (
        <Link
          href={dashboardPath({ pool: poolId, view: "documents" })}
          className="text-link justify-self-start text-sm text-muted"
        >
          See all {count(pool.documents, "document")}
        </Link>
      )}
      {adding && <AddDocuments pool={pool} onClose={() => setAdding(false)} />}
    </Section>
  );
}
