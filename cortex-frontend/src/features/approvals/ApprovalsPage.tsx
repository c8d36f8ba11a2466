import { useInfiniteQuery } from "@tanstack/react-query";
import { Check, X } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { isViewer } from "@/features/workspaces/roles";
import type { ListedApproval } from "@/shared/api/types";
import { count, formatMoment } from "@/shared/format/format";
import { originOf, runPath } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { FormDialog } from "@/shared/ui/Form";
import { Notice } from "@/shared/ui/Notice";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";
import { ShowMore } from "@/shared/ui/ShowMore";
import { ApprovalCard } from "./ApprovalCard";
import { decideAll, pendingApprovals, refreshApprovals } from "./queries";

export default function ApprovalsPage() {
  const pending = useInfiniteQuery({ ...pendingApprovals, refetchOnMount: "always" });
  const approvals = pending.data?.pages.flatMap((page) => page.items);
  const [outcome, setOutcome] = useState("");

  return (
    <>
      <title>Approvals · Cortex</title>
      <main tabIndex={-1} className="relative flex min-h-0 flex-1 flex-col outline-none">
        <div className="flex-1 overflow-y-auto">
          <div className="mx-auto flex min-h-full max-w-4xl flex-col gap-3 p-6">
            <div>
              <h1 className="text-2xl font-semibold tracking-tight">Approvals</h1>
              <p className="text-muted">Each of these runs waits until you decide.</p>
            </div>
            <div aria-live="polite" className="empty:hidden">
              {outcome && <Notice>{outcome}</Notice>}
            </div>
            {pending.isPending && <Loading />}
            {pending.error && !approvals && (
              <Failure
                title="The approvals didn’t load"
                error={pending.error}
                retry={pending.refetch}
              />
            )}
            {approvals?.length === 0 && (
              <EmptyState
                title="Nothing waits for you"
                action={<ButtonLink href="/">Open my latest canvas</ButtonLink>}
              >
                A run appears here when it reaches an Approval node, or is about to send or book
                something.
              </EmptyState>
            )}
            {approvals?.[0] && <Inbox approvals={approvals} onSettled={setOutcome} />}
            <ShowMore of={pending} />
          </div>
        </div>
      </main>
    </>
  );
}

interface InboxProps {
  approvals: ListedApproval[];
  onSettled: (outcome: string) => void;
}

const titleOf = ({ canvas_name, subject }: ListedApproval) =>
  subject ? `${canvas_name}, ${subject}` : canvas_name;

function Inbox({ approvals, onSettled }: InboxProps) {
  const [marked, setMarked] = useState<string[]>([]);
  const all = approvals.map(({ id }) => id);
  const chosen = all.filter((id) => marked.includes(id));

  return (
    <>
      <div className="sticky top-0 z-10 flex h-12 items-center gap-2 bg-canvas px-4.25">
        <label className="flex flex-1 items-center gap-3 text-muted">
          <input
            type="checkbox"
            className="size-4 accent-text"
            ref={(box) => {
              if (box) box.indeterminate = chosen.length > 0 && chosen.length < all.length;
            }}
            checked={chosen.length === all.length}
            onChange={({ target }) => setMarked(target.checked ? all : [])}
          />
          Select all {all.length.toLocaleString()}
        </label>
        {chosen.length > 0 && <BulkButtons ids={chosen} onSettled={onSettled} />}
      </div>
      {approvals.map((approval) => (
        <ApprovalCard
          key={approval.id}
          approval={approval}
          readOnly={isViewer(approval)}
          onSettled={(how) => onSettled(`${titleOf(approval)}: ${how}`)}
          lead={
            <input
              type="checkbox"
              aria-label={`Select ${titleOf(approval)}`}
              className="size-4 accent-text"
              checked={chosen.includes(approval.id)}
              onChange={({ target }) =>
                setMarked(
                  target.checked
                    ? [...chosen, approval.id]
                    : chosen.filter((id) => id !== approval.id),
                )
              }
            />
          }
          context={
            <>
              <Link href={originOf(approval).href} className="text-link">
                {originOf(approval).name}
              </Link>
              {approval.subject && ` · About ${approval.subject}`} ·{" "}
              <Link href={runPath(approval.execution_id)} className="text-link">
                Run
              </Link>{" "}
              · Since {formatMoment(approval.created_at)}
            </>
          }
        />
      ))}
    </>
  );
}

function BulkButtons({ ids, onSettled }: { ids: string[]; onSettled: (outcome: string) => void }) {
  const [asked, setAsked] = useState<{ decision: "approve" | "reject"; ids: string[] }>();
  const amount = ids.length.toLocaleString();

  async function submit({ decision, ids: sent }: NonNullable<typeof asked>) {
    try {
      onSettled(await decideAll(sent, decision));
    } finally {
      void refreshApprovals();
    }
  }

  const verb = asked?.decision === "approve" ? "Approve" : "Reject";
  return (
    <>
      <Button variant="danger" onClick={() => setAsked({ decision: "reject", ids })}>
        <X /> Reject {amount}
      </Button>
      <Button variant="primary" onClick={() => setAsked({ decision: "approve", ids })}>
        <Check /> Approve {amount}
      </Button>
      {asked && (
        <FormDialog
          title={`${verb} ${count(asked.ids.length, "request")}?`}
          description={
            asked.decision === "approve"
              ? "Each goes ahead as it was asked, also mail and events, except those that you are editing. This can’t be undone."
              : "Whatever follows each approval is stopped. This can’t be undone."
          }
          action={verb}
          destructive={asked.decision === "reject"}
          submit={() => submit(asked)}
          onClose={() => setAsked(undefined)}
        />
      )}
    </>
  );
}
