import { clsx } from "clsx";
import { Check, CircleCheck, CircleSlash, Hand, Info, Pencil, ShieldQuestion } from "lucide-react";
import { Fragment, lazy, Suspense, useId, useRef, useState } from "react";
import type { Approval } from "@/shared/api/types";
import { Button } from "@/shared/ui/Button";
import { hasDraft } from "@/shared/ui/drafts";
import { Notice } from "@/shared/ui/Notice";
import { Loading } from "@/shared/ui/Placeholders";
import { describeApproval } from "./approvalText";
import { EarlierFailures } from "./EarlierFailures";
import { useDecision, type ApprovalCardProps } from "./useDecision";

const ActionEditor = lazy(() => import("./ActionEditor"));

/** A tool's call that waits for a person, or a run's question whether it may use their accounts. */
export function ActionCard(props: ApprovalCardProps) {
  const { readOnly, lead, context } = props;
  const id = useId();
  const card = useRef<HTMLElement>(null);
  const [editing, setEditing] = useState<boolean | undefined>(
    hasDraft(props.approval.id) || undefined,
  );
  const { decided, error, late, open, sending, send } = useDecision(props, card);
  const consent = decided.kind === "consent";
  const Icon = consent ? ShieldQuestion : Hand;
  const failure = error && <Notice tone={late ? "info" : "error"}>{error.message}</Notice>;

  return (
    <article
      ref={card}
      aria-labelledby={id}
      className={clsx(
        "grid grid-cols-1 gap-3 rounded-xl border bg-card p-4 text-base",
        open && "border-running/40",
      )}
    >
      <div className="flex items-center gap-3">
        {lead ?? (open && <Icon className="-mr-1 text-running" />)}
        <div className="min-w-0 flex-1">
          <h3 id={id} className="font-semibold">
            {decided.message}
          </h3>
          {context && <p className="text-sm text-muted">{context}</p>}
        </div>
      </div>
      {open && <EarlierFailures approval={props.approval} />}
      {open && editing ? (
        <Suspense fallback={<Loading />}>
          <ActionEditor
            approval={decided}
            busy={sending === "revise"}
            onRevise={(changes) => send({ decision: "revise", arguments: changes })}
            onClose={() => setEditing(false)}
          >
            {failure}
          </ActionEditor>
        </Suspense>
      ) : (
        <>
          {consent ? (
            open && <p className="text-muted">It asks again after each of their later edits.</p>
          ) : decided.status === "pending" ? (
            <Particulars approval={decided} />
          ) : (
            <details className="order-1 -mt-2">
              <summary className="rounded text-sm text-muted">What was proposed</summary>
              <div className="mt-2">
                <Particulars approval={decided} />
              </div>
            </details>
          )}
          {failure}
          {open && readOnly && <p className="text-muted">An editor has to decide.</p>}
          {open && !readOnly && (
            <div className="flex flex-wrap items-center gap-2">
              <Button
                variant="primary"
                busy={sending === "approve"}
                onClick={() => send({ decision: "approve" })}
              >
                <Check /> {consent ? "Allow" : "Confirm"}
              </Button>
              {!consent && (
                <Button autoFocus={editing === false} onClick={() => setEditing(true)}>
                  <Pencil className="size-3.5" /> Edit
                </Button>
              )}
              <Button
                variant="quiet"
                busy={sending === "reject"}
                onClick={() => send({ decision: "reject" })}
              >
                {consent ? "Refuse" : "Cancel"}
              </Button>
            </div>
          )}
          {decided.status !== "pending" && <Outcome approval={decided} />}
        </>
      )}
    </article>
  );
}

function Particulars({ approval }: { approval: Approval }) {
  const { fields = [], assumptions = [], status } = approval;
  return (
    <div className="grid grid-cols-1 gap-2">
      <dl
        tabIndex={0}
        className="grid max-h-96 grid-cols-[fit-content(35%)_minmax(0,1fr)] gap-x-4 gap-y-1 overflow-y-auto rounded-lg bg-canvas px-3 py-2"
      >
        {fields.map(({ label, value }, index) => (
          <Fragment key={index}>
            <dt className="text-muted">{label}</dt>
            <dd className="whitespace-pre-wrap">{value}</dd>
          </Fragment>
        ))}
      </dl>
      {status === "pending" && assumptions.length > 0 && (
        <ul aria-label="Assumptions" className="grid gap-0.5 text-sm text-muted">
          {assumptions.map((assumption, index) => (
            <li key={index} className="flex gap-1.5">
              <Info className="mt-0.5 size-3.5" /> {assumption}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}

function Outcome({ approval }: { approval: Approval }) {
  const approved = approval.status === "approved";
  const Icon = approved ? CircleCheck : approval.status === "revised" ? Pencil : CircleSlash;
  return (
    <p
      className={clsx(
        "-mt-2 flex items-center gap-1.5 text-sm font-medium",
        approved ? "text-success" : "text-muted",
      )}
    >
      <Icon className="size-3.5" /> {describeApproval(approval)}
    </p>
  );
}
