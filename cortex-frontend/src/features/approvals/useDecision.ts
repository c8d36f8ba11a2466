import type { ReactNode, RefObject } from "react";
import { ApiError } from "@/shared/api/client";
import type { Approval, Verdict } from "@/shared/api/types";
import { dropDraft } from "@/shared/ui/drafts";
import { focusAround } from "@/shared/ui/focus";
import { useAction } from "@/shared/ui/useAction";
import { describeApproval } from "./approvalText";
import { decide, refreshApprovals } from "./queries";

export interface ApprovalCardProps {
  approval: Approval;
  /** For a viewer, who sees what waits and can't decide it. */
  readOnly: boolean;
  /** Before the heading, such as a checkbox. */
  lead?: ReactNode;
  /** Under the heading: where it comes from. */
  context?: ReactNode;
  /** Called with a sentence on the outcome once it is decided, here or by someone else. */
  onSettled?: (outcome: string) => void;
}

const cameTooLate = (error: unknown) =>
  error instanceof ApiError && error.code === "already_decided";

export function useDecision(
  { approval, onSettled }: ApprovalCardProps,
  card: RefObject<Element | null>,
) {
  const { mutate, data, error, isPending, variables } = useAction({
    mutationFn: (verdict: Verdict) => decide(approval.id, verdict),
    onSuccess: () => dropDraft(approval.id),
    onSettled(decided, error) {
      if (error && !cameTooLate(error)) return;
      if (card.current?.contains(document.activeElement)) focusAround(card.current);
      onSettled?.(decided ? `${describeApproval(decided)}.` : (error?.message ?? ""));
      void refreshApprovals();
    },
  });
  const decided = data ?? approval;
  return {
    decided,
    error,
    late: cameTooLate(error),
    open: decided.status === "pending" && !cameTooLate(error),
    sending: isPending ? variables.decision : undefined,
    send: (verdict: Verdict) => mutate(verdict),
  };
}
