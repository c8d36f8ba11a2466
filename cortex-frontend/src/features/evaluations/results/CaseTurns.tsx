import type { ReactNode } from "react";
import { Link } from "wouter";
import type { CaseResult, TurnResult } from "@/shared/api/types";
import { runPath } from "@/shared/navigation/paths";
import { FailedSteps } from "@/shared/ui/FailedSteps";
import { Notice } from "@/shared/ui/Notice";
import { ReadableText } from "@/shared/ui/ReadableText";
import { Findings } from "./Findings";

interface QuotedProps {
  title: string;
  runId?: string | null;
  children: ReactNode;
}

/** A titled text, with a link to the run that it is from. */
export function Quoted({ title, runId, children }: QuotedProps) {
  return (
    <div role="group" aria-label={title} className="grid grid-cols-1 content-start gap-1">
      <div className="flex justify-between gap-3 text-sm text-muted">
        {title}
        {runId && (
          <Link href={runPath(runId)} className="text-link">
            Transcript
          </Link>
        )}
      </div>
      <div tabIndex={0} className="max-h-56 overflow-y-auto rounded-lg border bg-card px-3 py-2">
        {children}
      </div>
    </div>
  );
}

export function NoOutput({ turn }: { turn: TurnResult }) {
  return <p className="text-muted">{turn.result === "running" ? "Not yet" : "No output"}</p>;
}

/** What went wrong on the way, if anything did. */
export function Mishaps({ turn: { error, status, failures } }: { turn: TurnResult }) {
  if (!error) return <FailedSteps failures={failures} />;
  return <Notice tone={status === "cancelled" ? "info" : "error"}>{error}</Notice>;
}

/** What was said in a case, what came back, and what its checks found. */
export function CaseTurns({ turns }: Pick<CaseResult, "turns">) {
  return (
    <ol className="@container grid grid-cols-1 content-start gap-4">
      {turns.map((turn, index) => (
        <li
          key={turn.execution_id}
          className="grid grid-cols-1 gap-3 not-first:border-t not-first:pt-4"
        >
          <div className="grid grid-cols-1 gap-x-4 gap-y-2 @2xl:grid-cols-2">
            <Quoted title={turns.length > 1 ? `Input of turn ${index + 1}` : "Input"}>
              <p className="whitespace-pre-wrap">{turn.input}</p>
            </Quoted>
            <Quoted title="Output" runId={turn.execution_id}>
              {turn.output ? <ReadableText text={turn.output} /> : <NoOutput turn={turn} />}
            </Quoted>
          </div>
          <Mishaps turn={turn} />
          <Findings turn={turn} />
        </li>
      ))}
    </ol>
  );
}
