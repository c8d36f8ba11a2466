import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { FilePlus2, Trash2 } from "lucide-react";
import { useState } from "react";
import { isViewer } from "@/features/workspaces/roles";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import type { DocumentEntry, Pool } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { Button, IconButton } from "@/shared/ui/Button";
import { Filter } from "@/shared/ui/FilterControls";
import { LoadedItems } from "@/shared/ui/Loaded";
import { EmptyState } from "@/shared/ui/Placeholders";
import { ShowMore } from "@/shared/ui/ShowMore";
import { withoutCounts } from "../filters/filters";
import { ViewFrame } from "../filters/ViewFrame";
import { poolFacets } from "../pools/queries";
import { AdditionStatus } from "./AdditionStatus";
import { DocumentRow } from "./DocumentRow";
import { EraseDocument } from "./EraseDocument";
import { poolDocuments } from "./queries";

interface DocumentsViewProps {
  pool: Pool;
  onAdd: () => void;
}

export function DocumentsView({ pool, onAdd }: DocumentsViewProps) {
  const { params } = useAddress();
  const subjects = useQuery(poolFacets(pool.id)).data?.subjects;
  const pages = useInfiniteQuery(
    poolDocuments(pool.id, params.subject || undefined, !!params.removed),
  );
  const [erasing, setErasing] = useState<DocumentEntry>();

  const list = (documents: DocumentEntry[]) => (
    <ul aria-label="Documents" className="divide-y rounded-xl border bg-card shadow-card">
      {documents.map((document) => (
        <li
          key={document.id}
          className="relative flex items-center gap-2 py-2.5 pr-2 pl-4 first:rounded-t-xl last:rounded-b-xl hover:bg-wash/60"
        >
          <div className="flex min-w-0 flex-1 gap-x-4 pr-2 @max-xl:flex-col">
            <DocumentRow poolId={pool.id} document={document} />
            <p className="truncate text-sm text-muted tabular-nums @max-xl:pl-6.5 @xl:max-w-56 @xl:self-center @xl:text-right">
              {formatMoment(document.created_at)}
              <span className="@xl:sr-only"> · </span>
              <span className="truncate @xl:block">{document.author}</span>
            </p>
          </div>
          <UnlessViewer of={pool}>
            <IconButton
              label={`Erase ${document.name}`}
              className="relative hover:text-error"
              onClick={() => setErasing(document)}
            >
              <Trash2 className="size-3.5" />
            </IconButton>
          </UnlessViewer>
        </li>
      ))}
    </ul>
  );

  return (
    <ViewFrame
      label="Documents"
      controls={
        <>
          <Filter
            name="subject"
            label="Subject"
            unset="Any subject"
            options={withoutCounts(subjects)}
          />
          <Filter
            name="removed"
            label="Show"
            unset="Current"
            options={[{ value: "true", label: "Removed" }]}
          />
          <UnlessViewer of={pool}>
            <p className="ml-auto text-sm text-muted @max-xl:hidden">Drop files here, or</p>
            <Button className="@max-xl:ml-auto" onClick={onAdd}>
              <FilePlus2 className="size-3.5" /> Add documents
            </Button>
          </UnlessViewer>
        </>
      }
    >
      <AdditionStatus poolId={pool.id} />
      <LoadedItems what="The documents" query={pages}>
        {(documents) =>
          documents.length > 0 ? (
            list(documents)
          ) : (
            <div className="py-16">
              <NoDocuments pool={pool} onAdd={onAdd} />
            </div>
          )
        }
      </LoadedItems>
      <ShowMore of={pages} />
      {erasing && (
        <EraseDocument poolId={pool.id} document={erasing} onClose={() => setErasing(undefined)} />
      )}
    </ViewFrame>
  );
}

function NoDocuments({ pool, onAdd }: DocumentsViewProps) {
  const { params, change } = useAddress();
  if (params.removed) {
    return (
      <EmptyState title="No removed documents">
        A file that leaves its zip or synced folder is listed here, with its old versions.
      </EmptyState>
    );
  }
  if (params.subject) {
    return (
      <EmptyState
        title="No matches"
        action={<Button onClick={() => change({ subject: null })}>Clear filters</Button>}
      >
        No document in {pool.name} is only about {params.subject}.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      title="No documents yet"
      action={!isViewer(pool) && <Button onClick={onAdd}>Choose files</Button>}
    >
      {isViewer(pool) ? "An editor can add" : "Add"} manuals, policies or code, and agents will
      recall and cite the passages that answer a question.
    </EmptyState>
  );
}
