import { clsx } from "clsx";
import { Check, Pencil, X } from "lucide-react";
import { useId, useRef, useState } from "react";
import { indentJson, parseStructure } from "@/shared/format/json";
import { Button } from "@/shared/ui/Button";
import { useDraft } from "@/shared/ui/drafts";
import { Notice } from "@/shared/ui/Notice";
import { ReadableText } from "@/shared/ui/ReadableText";
import { ActionCard } from "./ActionCard";
import { approvalText, describeApproval, isTextApproval } from "./approvalText";
import { EarlierFailures } from "./EarlierFailures";
import { useDecision, type ApprovalCardProps } from "./useDecision";

export function ApprovalCard(props: ApprovalCardProps) {
  return isTextApproval(props.approval) ? <TextCard {...props} /> : <ActionCard {...props} />;
}

function TextCard(props: ApprovalCardProps) {
  const { approval, readOnly, lead, context } = props;
  const id = useId();
  const card = useRef<HTMLElement>(null);
  const text = approvalText(approval);
  const structured = parseStructure(text) !== undefined;
  const editable = indentJson(text) ?? text;
  const [edit, setEdit] = useDraft<string>(approval.id);
  const [opened, setOpened] = useState(edit !== undefined);
  const draft = edit ?? editable;

  const { decided, error, late, open, sending, send } = useDecision(props, card);
  const editing = open && opened;
  const edited = editing && edit !== undefined;

  function toggleEditor() {
    setEdit(undefined);
    setOpened(!opened);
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
          <div className="flex flex-wrap gap-2">
            <Button
              variant="danger"
              busy={sending === "reject"}
              onClick={() => send({ decision: "reject" })}
            >
              <X /> Reject
            </Button>
            <Button onClick={toggleEditor}>
              {!editing && <Pencil className="size-3.5" />} {editing ? "Discard edit" : "Edit"}
            </Button>
            <Button
              variant="primary"
              disabled={editing && !draft.trim()}
              busy={sending === "approve"}
              onClick={() =>
                send({ decision: "approve", arguments: edited ? { text: draft } : undefined })
              }
            >
              <Check /> {edited ? "Approve my edit" : "Approve"}
            </Button>
          </div>
        )}
      </div>
      {open && <EarlierFailures approval={approval} />}
      {editing ? (
        <textarea
          autoFocus
          aria-label="Text to approve"
          value={draft}
          onChange={({ target }) => setEdit(target.value === editable ? undefined : target.value)}
          className={clsx(
            "control field-sizing-content max-h-80 min-h-20",
            structured && "font-mono text-sm",
          )}
        />
      ) : (
        <div tabIndex={0} className="max-h-80 overflow-y-auto rounded-lg bg-canvas px-3 py-2">
          <ReadableText text={approvalText(decided)} />
        </div>
      )}
      {editing && structured && !parseStructure(draft) && (
        <Notice>This is no longer valid JSON, so later steps can’t read its fields.</Notice>
      )}
      {error && <Notice tone={late ? "info" : "error"}>{error.message}</Notice>}
      {decided.status !== "pending" && (
        <Notice tone={decided.status === "approved" ? "success" : "info"}>
          {describeApproval(decided)}.
        </Notice>
      )}
    </article>
  );
}
