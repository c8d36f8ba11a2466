import { Route } from "lucide-react";
import { ApprovalCard } from "@/features/approvals/ApprovalCard";
import { describeApproval } from "@/features/approvals/approvalText";
import { TextActions } from "@/features/runs/results/TextSection";
import type { BatchRow } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { runPath } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { FailedSteps } from "@/shared/ui/FailedSteps";
import { Markdown } from "@/shared/ui/Markdown";
import { Notice } from "@/shared/ui/Notice";
import { ReadableText } from "@/shared/ui/ReadableText";
import { Section, SidePanel } from "@/shared/ui/SidePanel";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { pendingApproval, ROW_STATES, rowState } from "./rows";

interface RowPanelProps {
  row: BatchRow;
  readOnly: boolean;
  onDecided: () => void;
  onClose: () => void;
}

export function RowPanel({ row, readOnly, onDecided, onClose }: RowPanelProps) {
  const { label, subject, tokens, text, approval } = row;
  const pending = pendingApproval(row);
  return (
    <SidePanel
      label="Row"
      takesFocus
      heading={<span className="truncate">{label}</span>}
      onClose={onClose}
    >
      <Section>
        <div className="flex flex-wrap items-center gap-x-3.5 text-sm text-muted">
          <StatusLabel status={ROW_STATES[rowState(row)]} />
          {tokens !== null && <span>{count(tokens, "token")}</span>}
          {subject && <span>about {subject}</span>}
        </div>
        {row.error && (
          <Notice tone={row.status === "failed" ? "error" : "info"}>{row.error}</Notice>
        )}
        {!row.error && !pending && <FailedSteps failures={row.failures} />}
        {approval && !pending && <Notice>{describeApproval(approval)}.</Notice>}
        <ButtonLink href={runPath(row.execution_id)}>
          <Route className="size-3.5" /> Open its transcript
        </ButtonLink>
      </Section>
      {pending ? (
        <div className="*:border-0">
          <ApprovalCard
            key={pending.id}
            approval={pending}
            readOnly={readOnly}
            onSettled={onDecided}
          />
        </div>
      ) : (
        text && (
          <Section title="Answer" aside={<TextActions title={label} text={text} />}>
            {row.fields ? <ReadableText text={text} /> : <Markdown text={text} />}
          </Section>
        )
      )}
    </SidePanel>
  );
}
