import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { FileDiff, FileText } from "lucide-react";
import { Link } from "wouter";
import { api, isMissing, unwrap } from "@/shared/api/client";
import type { DocumentText } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { dashboardPath, documentPath } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { EmptyState } from "@/shared/ui/Placeholders";
import { Tab } from "@/shared/ui/Tab";
import { ONE_DOCUMENT } from "../documents/queries";
import { Remarks } from "../documents/Remarks";
import { poolKey } from "../pools/queries";
import { ChangesView } from "./ChangesView";
import { DocumentHeader } from "./DocumentHeader";
import { TextView } from "./TextView";

export default function DocumentPage() {
  const { pool = "", name = "", subject, version, passage } = useAddress().params;
  const params = {
    path: { pool_id: pool, name },
    query: { subject, passage, version: Number(version) || undefined },
  };
  const query = useQuery({
    queryKey: poolKey(pool, "document", params),
    queryFn: () => unwrap(api.GET(ONE_DOCUMENT, { params })),
    enabled: !!(pool && name),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false, // It may be megabytes long.
  });
  const missing = !pool || !name || isMissing(query.error);

  return (
    <main
      tabIndex={-1}
      className="relative flex min-h-0 flex-1 flex-col overflow-y-auto bg-card outline-none"
    >
      <title>{`${name || "Document"} · Memory · Cortex`}</title>
      {(missing || !query.data) && <h1 className="sr-only">Document</h1>}
      {missing ? (
        <EmptyState
          title="No such document"
          action={
            <ButtonLink href={dashboardPath({ pool, view: "documents" })}>
              See the pool’s documents
            </ButtonLink>
          }
        >
          It was erased, or its pool belongs to someone else.
        </EmptyState>
      ) : (
        <Loaded what="The document" query={query}>
          {(document) => <Reader poolId={pool} document={document} />}
        </Loaded>
      )}
    </main>
  );
}

interface ReaderProps {
  poolId: string;
  document: DocumentText;
}

function Reader({ poolId, document }: ReaderProps) {
  const { params, hrefWith } = useAddress();
  const { id, version, place, left_out } = document;
  const showsChanges = params.view === "changes" && version > 1;
  return (
    <>
      <DocumentHeader poolId={poolId} document={document} />
      <div className="grid shrink-0 grid-cols-1 gap-2 px-6 pt-2 pb-1 empty:hidden">
        <OldVersionNotice poolId={poolId} document={document} />
        {left_out.length > 0 && (
          <Notice>
            <Remarks title="Left out" items={left_out} />
          </Notice>
        )}
      </div>
      <nav aria-label="Views" className="flex shrink-0 gap-x-5 border-b px-6">
        <Tab href={hrefWith({ view: null })} current={!showsChanges}>
          <FileText /> What Cortex read
        </Tab>
        {version > 1 && (
          <Tab href={hrefWith({ view: "changes" })} current={showsChanges}>
            <FileDiff /> What changed
          </Tab>
        )}
      </nav>
      {showsChanges ? (
        <ChangesView document={document} />
      ) : (
        <TextView key={`${id}:${version}:${place}`} document={document} />
      )}
    </>
  );
}

function OldVersionNotice({ poolId, document }: ReaderProps) {
  const { version, versions, place } = document;
  const current = versions[0]?.version ?? version;
  if (document.characters === 0) {
    return (
      <Notice>
        <b className="font-semibold">This document was removed,</b> so agents do not recall it.{" "}
        <Link
          href={documentPath(poolId, document, { version: `${version - 1}` })}
          className="text-link"
        >
          Open its last text
        </Link>
      </Notice>
    );
  }
  if (version === current) return null;
  const next = { version: `${version + 1}`, view: "changes" };
  return (
    <Notice>
      <b className="font-semibold">This is an old version.</b>{" "}
      {place === null
        ? `The current one is version ${current}.`
        : `Version ${version + 1} changed or removed the marked passage.`}{" "}
      <span className="inline-flex flex-wrap gap-x-3">
        <Link href={documentPath(poolId, document, next)} className="text-link">
          See what changed
        </Link>
        <Link href={documentPath(poolId, document)} className="text-link">
          Open the current version
        </Link>
      </span>
    </Notice>
  );
}
