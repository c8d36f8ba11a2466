import { clsx } from "clsx";
import { Minus, Pencil, Plus } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { Link } from "wouter";
import type { DocumentText } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { placeOf } from "@/shared/format/passages";
import { runPath } from "@/shared/navigation/paths";
import { Tag } from "@/shared/ui/Tag";
import { passagePath } from "../passages/PassageLink";
import { changesOf, type Change } from "./changes";

/** How many removed passages, added passages and runs the server gives. */
const MOST_LISTED = 200;
const CARD = "divide-y rounded-xl border bg-card shadow-card";

/** What a version changed, and which runs were given the text that it removed. */
export function ChangesView({ document }: { document: DocumentText }) {
  const { version, added, removed, runs } = document;
  const changes = useMemo(() => changesOf(removed, added), [removed, added]);
  const placesOf = (ids: string[]) => [
    ...new Set(
      removed
        .filter(({ id }) => ids.includes(id))
        .map(placeOf)
        .filter(Boolean),
    ),
  ];

  return (
    <div
      tabIndex={0}
      className="@container min-h-64 flex-1 basis-0 overflow-y-auto bg-canvas -outline-offset-2"
    >
      <div className="mx-auto grid max-w-300 grid-cols-1 items-start gap-x-4 gap-y-5 px-6 py-4 @3xl:grid-cols-[minmax(0,2fr)_minmax(0,1fr)]">
        <Part
          title={`Changed since version ${version - 1}`}
          none={changes.length === 0 && "No passage changed."}
          cut={
            Math.max(added.length, removed.length) >= MOST_LISTED && "Only the first are listed."
          }
        >
          {changes.map((change) => (
            <ChangeItem key={(change.before ?? change.after)?.id} change={change} />
          ))}
        </Part>
        <Part
          title="Runs that relied on the old text"
          none={runs.length === 0 && "No run that you can see was given what this version removed."}
          cut={runs.length >= MOST_LISTED && "Only the latest are listed."}
        >
          {runs.map(({ execution_id, at, passage_ids }) => (
            <li key={execution_id} className="px-4 py-2.5">
              <Link href={runPath(execution_id)} className="text-link font-medium">
                Run of {formatMoment(at)}
              </Link>
              <p className="text-sm text-muted">{placesOf(passage_ids).join("; ")}</p>
            </li>
          ))}
        </Part>
      </div>
    </div>
  );
}

interface PartProps {
  title: string;
  none: string | false;
  cut: string | false;
  children: ReactNode;
}

function Part({ title, none, cut, children }: PartProps) {
  return (
    <section aria-label={title} className="grid grid-cols-1 gap-2">
      <h2 className="font-semibold">{title}</h2>
      {none ? (
        <p className={`${CARD} px-4 py-3 text-muted`}>{none}</p>
      ) : (
        <ul className={CARD}>{children}</ul>
      )}
      {cut && <p className="text-sm text-muted">{cut}</p>}
    </section>
  );
}

function ChangeItem({ change: { before, after, pieces } }: { change: Change }) {
  const passage = after ?? before;
  if (!passage) return null;
  const [word, icon] = !before
    ? ["Added", Plus]
    : after
      ? ["Reworded", Pencil]
      : ["Removed", Minus];
  return (
    <li className="grid grid-cols-1 gap-1.5 px-4 py-3">
      <p className="flex items-center gap-2 text-sm">
        <Tag icon={icon}>{word}</Tag>{" "}
        <Link href={passagePath(passage)} className="text-link font-medium">
          {placeOf(passage) || "Show in the text"}
        </Link>
      </p>
      <p
        dir="auto"
        className={clsx(
          "whitespace-pre-wrap [&>del+ins]:ml-1",
          !(before && after) && "*:no-underline",
        )}
      >
        {pieces.map(({ value, added, removed }, index) =>
          added ? (
            <ins key={index} className="rounded-xs bg-success/15 decoration-success/70">
              {value}
            </ins>
          ) : removed ? (
            <del key={index} className="rounded-xs bg-error/12 decoration-error/70">
              {value}
            </del>
          ) : (
            value
          ),
        )}
      </p>
    </li>
  );
}
