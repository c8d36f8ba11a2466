import { Route } from "lucide-react";
import { Link } from "wouter";
import type { BatchRow } from "@/api/types";
import { ApprovalCard } from "@/approvals/ApprovalCard";
import { describeStatus } from "@/approvals/text";
import { StatusLabel } from "@/execution/statuses";
import { Failures } from "@/runs/Failures";
import { TextActions } from "@/runs/Passage";
import { runPath } from "@/runs/paths";
import { buttonStyle } from "@/ui/Button";
import { count } from "@/ui/format";
import { Markdown } from "@/ui/Markdown";
import { Notice } from "@/ui/Notice";
import { ReadableText } from "@/ui/ReadableText";
import { Section, SidePanel } from "@/ui/SidePanel";
import { pendingIn, stateOf, STATES } from "./rows";

interface RowPanelProps {
  row: BatchRow;
  readOnly: boolean;
  onDecided: () => void;
  onClose: () => void;
}

export function RowPanel({ row, readOnly, onDecided, onClose }: RowPanelProps) {
  const { label, subject, tokens, text, approval } = row;
  const pending = pendingIn(row);
  return (
    <SidePanel
      label="Row"
      takesFocus
      heading={<span className="truncate">{label}</span>}
      onClose={onClose}
    >
      <Section>
        <div className="flex flex-wrap items-center gap-x-3.5 text-sm text-muted">
          <StatusLabel status={STATES[stateOf(row)]} />
          {tokens !== null && <span>{count(tokens, "token")}</span>}
          {subject && <span>about {subject}</span>}
        </div>
        {row.error && (
          <Notice tone={row.status === "failed" ? "error" : "info"}>{row.error}</Notice>
        )}
        {!row.error && !pending && <Failures failures={row.failures} />}
        {approval && !pending && <Notice>{describeStatus(approval)}.</Notice>}
        <Link href={runPath(row.execution_id)} className={buttonStyle("secondary")}>
          <Route className="size-3.5" /> Open its transcript
        </Link>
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
