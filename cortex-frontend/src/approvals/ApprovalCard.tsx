import { useMutation } from "@tanstack/react-query";
import { clsx } from "clsx";
import { Check, Pencil, X } from "lucide-react";
import { useId, useRef, useState, type MouseEvent, type ReactNode } from "react";
import { ApiError } from "@/api/client";
import type { Approval, Verdict } from "@/api/types";
import { Button } from "@/ui/Button";
import { focusAround } from "@/ui/focus";
import { indentJson, parseStructure } from "@/ui/json";
import { Notice } from "@/ui/Notice";
import { ReadableText } from "@/ui/ReadableText";
import { decide, refreshApprovals } from "./queries";
import { describeStatus, textOf } from "./text";

interface ApprovalCardProps {
  approval: Approval;
  /** For a viewer, who sees what waits and can't decide it. */
  readOnly: boolean;
  /** Before the heading, such as a checkbox. */
  lead?: ReactNode;
  /** Under the heading: where it comes from. */
  context?: ReactNode;
  /** Called once it is settled, by this decision or by an earlier one, with a sentence on how. */
  onSettled?: (outcome: string) => void;
}

const cameTooLate = (error: unknown) => error instanceof ApiError && error.status === 409;

export function ApprovalCard({ approval, readOnly, lead, context, onSettled }: ApprovalCardProps) {
  const id = useId();
  const card = useRef<HTMLElement>(null);
  const text = textOf(approval);
  const structured = parseStructure(text) !== undefined;
  const editable = indentJson(text) ?? text;
  const [draft, setDraft] = useState<string>();

  const deciding = useMutation({
    mutationFn: (verdict: Verdict) => decide(approval.id, verdict),
    onSettled(decided, error) {
      if (error && !cameTooLate(error)) return;
      if (card.current?.contains(document.activeElement)) focusAround(card.current);
      onSettled?.(decided ? `${describeStatus(decided)}.` : (error?.message ?? ""));
      void refreshApprovals();
    },
  });
  const { data: decided = approval, error, isPending, variables } = deciding;
  const open = decided.status === "pending" && !cameTooLate(error);
  const editing = open && draft !== undefined;
  const edited = editing && draft !== editable;

  function send({ detail: clicks }: MouseEvent, verdict: Verdict) {
    // The second half of a double click may land on the card that has moved into this one's place.
    if (!isPending && clicks < 2) deciding.mutate(verdict);
  }

  return (
    <article
      ref={card}
      aria-labelledby={id}
      className="grid grid-cols-1 gap-3 rounded-xl border bg-card p-4"
    >
      <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
        {lead}
        <div className="min-w-0 flex-1 basis-56">
          <h3 id={id} className="line-clamp-6 font-semibold whitespace-pre-wrap">
            {approval.message || approval.name}
          </h3>
          {context && <p className="text-sm text-muted">{context}</p>}
        </div>
        {open && readOnly && <p className="text-muted">An editor has to decide.</p>}
        {open && !readOnly && (
          <div className="flex gap-2">
            <Button
              variant="danger"
              busy={isPending && variables.decision === "reject"}
              onClick={(event) => send(event, { decision: "reject" })}
            >
              <X /> Reject
            </Button>
            <Button onClick={() => setDraft(editing ? undefined : editable)}>
              {!editing && <Pencil className="size-3.5" />} {editing ? "Discard edit" : "Edit"}
            </Button>
            <Button
              variant="primary"
              disabled={editing && !draft.trim()}
              busy={isPending && variables.decision === "approve"}
              onClick={(event) =>
                send(event, {
                  decision: "approve",
                  arguments: edited ? { text: draft } : undefined,
                })
              }
            >
              <Check /> {edited ? "Approve my edit" : "Approve"}
            </Button>
          </div>
        )}
      </div>
      {editing ? (
        <textarea
          autoFocus
          aria-label="Text to approve"
          value={draft}
          onChange={(event) => setDraft(event.target.value)}
          className={clsx(
            "control field-sizing-content max-h-80 min-h-20",
            structured && "font-mono text-sm",
          )}
        />
      ) : (
        <div tabIndex={0} className="max-h-80 overflow-y-auto rounded-lg bg-canvas px-3 py-2">
          <ReadableText text={textOf(decided)} />
        </div>
      )}
      {editing && structured && !parseStructure(draft) && (
        <Notice>This is no longer valid JSON, so later steps can’t read its fields.</Notice>
      )}
      {error && <Notice tone={cameTooLate(error) ? "info" : "error"}>{error.message}</Notice>}
      {decided.status !== "pending" && (
        <Notice tone={decided.status === "approved" ? "success" : "info"}>
          {describeStatus(decided)}.
        </Notice>
      )}
    </article>
  );
}
