import { clsx } from "clsx";
import { Check, CircleCheck, Sparkles, Undo2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { isViewer } from "@/features/workspaces/roles";
import type { Conflict, Decision, Memory, Passage } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { hasDraft } from "@/shared/ui/drafts";
import { focusAround } from "@/shared/ui/focus";
import { PassageText } from "@/shared/ui/PassageText";
import { toastFailure } from "@/shared/ui/toasts";
import { choiceProps, useAction } from "@/shared/ui/useAction";
import { Caveats } from "../facts/Caveats";
import { MemoryLink } from "../facts/MemoryLink";
import { Provenance, StatusBadge } from "../facts/MemoryList";
import { PassageLink } from "../passages/PassageLink";
import { usePool } from "../pools/queries";
import { pathInPool } from "../pools/scopes";
import { reopenConflict, settleConflict } from "./decisions";
import {
  describeOutcome,
  explainException,
  keepHint,
  keepLabel,
  mergeHint,
  rivalOf,
} from "./explanations";
import { MergeEditor } from "./MergeEditor";

/** Two facts that disagree, with the ways to settle that or the way it was settled. */
export function ConflictCard({ conflict, className }: { conflict: Conflict; className?: string }) {
  const { a, b, reason, resolution, kept_id, passage } = conflict;
  const pool = usePool(a.pool_id);
  const exception = explainException(conflict);
  return (
    <article
      aria-label={`Conflict: ${b.text}`}
      className={clsx("@container grid grid-cols-1 gap-3 p-4", className)}
    >
      <div className="grid grid-cols-1 gap-2 @3xs:grid-cols-2">
        <Fact
          label={passage ? "A · The document" : "A · Older"}
          memory={a}
          kept={kept_id === a.id}
        />
        <Fact
          label={passage ? `B · The ${rivalOf(conflict)}` : "B · Newer"}
          memory={b}
          kept={kept_id === b.id}
        />
      </div>
      {passage?.text && <QuotedPassage passage={passage} />}
      <div className={clsx("border-l-2 pl-3", !resolution && "border-error")}>
        <p className={clsx("text-sm font-medium", resolution ? "text-muted" : "text-error")}>
          {conflict.kind === "update" ? "Why B looks like an update" : "Why they conflict"}
        </p>
        <p>{reason}</p>
        {exception && <p className="mt-1 text-sm text-muted">{exception}</p>}
      </div>
      {resolution ? (
        <Outcome conflict={conflict} outcome={describeOutcome(conflict, resolution)} />
      ) : (
        !isViewer(pool) && <Choices conflict={conflict} />
      )}
    </article>
  );
}

function Fact({ label, memory, kept }: { label: string; memory: Memory; kept: boolean }) {
  const active = memory.status === "active";
  return (
    <div className="flex flex-col gap-1 rounded-lg border bg-canvas px-3 py-2">
      <div className="flex flex-wrap justify-between gap-x-2">
        <p className="text-xs font-medium text-muted">{label}</p>
        {!active && <StatusBadge memory={memory} />}
        {active && kept && (
          <span className="flex items-center gap-1 text-xs font-medium text-success">
            <Check className="size-3" /> Kept
          </span>
        )}
      </div>
      <p className={clsx("flex-1 whitespace-pre-wrap", active ? "font-medium" : "text-muted")}>
        <MemoryLink memory={memory} className="rounded-xs hover:underline" />
      </p>
      <Provenance memory={memory} stackable />
      <div className="flex flex-wrap gap-x-3 empty:hidden">
        <Caveats memory={memory} />
      </div>
    </div>
  );
}

function QuotedPassage({ passage }: { passage: Passage }) {
  return (
    <div
      role="group"
      aria-label="Passage"
      className="grid grid-cols-1 gap-1 rounded-lg border px-3 py-2"
    >
      <PassageLink passage={passage} className="text-link" />
      <div tabIndex={0} className="max-h-48 overflow-y-auto">
        <PassageText passage={passage} />
      </div>
    </div>
  );
}

function Choices({ conflict }: { conflict: Conflict }) {
  const [merging, setMerging] = useState<boolean | undefined>(hasDraft(conflict.id) || undefined);
  const decide = useAction({
    mutationFn: (action: Decision["action"]) => settleConflict(conflict, { action }),
    onError: toastFailure("The conflict wasn’t settled"),
  });

  if (merging) return <MergeEditor conflict={conflict} onClose={() => setMerging(false)} />;
  return (
    <div className={clsx("grid gap-2 @md:flex", !conflict.passage && "grid-cols-2")}>
      <Button title={keepHint(conflict, "A")} {...choiceProps(decide, "keep_a")}>
        <Check className="size-3.5" /> {keepLabel(conflict, "A")}
      </Button>
      <Button title={keepHint(conflict, "B")} {...choiceProps(decide, "keep_b")}>
        <Check className="size-3.5" /> {keepLabel(conflict, "B")}
      </Button>
      {/* A merge replaces two facts, and can't rewrite a document. */}
      {!conflict.passage && (
        <Button
          title={mergeHint(conflict)}
          // Back from the editor, the focus returns to where it was.
          autoFocus={merging === false}
          disabled={decide.isPending}
          onClick={() => setMerging(true)}
        >
          <Sparkles className="size-3.5" /> AI Merge
        </Button>
      )}
      <Button
        variant="quiet"
        title="Both are true. This pair won’t be raised again."
        className="@md:ml-auto"
        {...choiceProps(decide, "dismiss")}
      >
        Dismiss
      </Button>
    </div>
  );
}

function Outcome({ conflict, outcome }: { conflict: Conflict; outcome: string }) {
  const { resolved_at, resolved_by, merged_id } = conflict;
  const pool = usePool(conflict.a.pool_id);
  const undo = useAction({ mutationFn: () => reopenConflict(conflict) });
  return (
    <div className="flex items-center gap-2">
      <CircleCheck className="mt-0.5 self-start text-success" />
      <div className="min-w-0 flex-1">
        <p className="font-medium">
          {merged_id ? (
            <Link href={pathInPool(conflict.a, { memory: merged_id })} className="text-link">
              {outcome}
            </Link>
          ) : (
            outcome
          )}
        </p>
        <p className="text-xs text-muted">
          {resolved_by ?? "Automatic"}
          {resolved_at && ` · ${formatMoment(resolved_at)}`}
        </p>
      </div>
      {conflict.can_undo && !isViewer(pool) && (
        <Button
          busy={undo.isPending}
          onClick={(event) => {
            focusAround(event.currentTarget);
            undo.mutate();
          }}
        >
          <Undo2 className="size-3.5" /> Undo
        </Button>
      )}
    </div>
  );
}
