import type { ReactNode } from "react";
import { describeApproval } from "@/features/approvals/approvalText";
import { isDefault } from "@/features/provider/choices";
import type { Execution, Step } from "@/shared/api/types";
import { count, formatMoney } from "@/shared/format/format";
import { indentJson } from "@/shared/format/json";
import { CopyButton } from "@/shared/ui/CopyButton";
import { Markdown } from "@/shared/ui/Markdown";
import { Notice } from "@/shared/ui/Notice";
import { LiveText } from "../results/LiveText";
import { RecalledList } from "../results/RecalledList";
import { TextActions } from "../results/TextSection";
import type { Entry } from "./outline";
import { StepCitations } from "./StepCitations";

interface StepDetailProps {
  entry: Entry;
  indent: number;
  run: Execution;
}

export function StepDetail({ entry: { step, live, inner }, indent, run }: StepDetailProps) {
  const frame = (children: ReactNode) => (
    <div
      style={{ paddingLeft: indent }}
      className="grid grid-cols-1 gap-3 border-t bg-canvas py-3 pr-4"
    >
      {children}
    </div>
  );
  // What a loop passes on can be read in its rounds, and in the step after it.
  if (inner.length > 0) {
    const ending = step?.outcome === "completed" ? step.note : step?.text;
    if (!step || !(ending || step.model)) return null;
    return frame(
      <>
        {ending && <p className="text-muted">{ending}</p>}
        <Reasoning step={step} />
        <ModelUse step={step} />
      </>,
    );
  }
  if (step) return frame(<Ended step={step} run={run} />);
  if (live?.approval && live.status !== "running")
    return frame(<p className="text-muted">{describeApproval(live.approval)}.</p>);
  return live && frame(<LiveText node={live} />);
}

function Ended({ step, run }: { step: Step; run: Execution }) {
  const { name, kind, outcome, text, note, prompt, memories, messages, passages } = step;
  const recalled = memories.length + messages.length + passages.length;
  return (
    <>
      {outcome !== "completed" && (
        <Notice tone={outcome === "failed" ? "error" : "info"}>{text}</Notice>
      )}
      {step.handled && <Notice>The nodes on its error edge took over.</Notice>}
      {note && <Notice>{note}</Notice>}
      {step.reused && !note && <Notice>Reused from the earlier run, so it cost no tokens.</Notice>}
      {step.truncated && <Notice>The reply was cut off at the agent’s output limit.</Notice>}
      <div className="grid auto-cols-fr items-start gap-x-4 gap-y-3 empty:hidden @3xl:grid-flow-col">
        {prompt && (
          <Part title="Prompt" aside={<CopyButton text={`${prompt.system}\n\n${prompt.user}`} />}>
            <Box>
              <Turn speaker="System" text={prompt.system} />
              <Turn speaker="User" text={prompt.user} />
              {prompt.images > 0 && (
                <p className="text-muted">And {count(prompt.images, "image")}.</p>
              )}
            </Box>
          </Part>
        )}
        {(outcome === "completed" || recalled > 0) && (
          <div className="grid grid-cols-1 gap-3">
            {outcome === "completed" && (
              <Part
                title={kind === "agent" ? "Reply" : "Passed on"}
                aside={<TextActions title={name} text={text} />}
              >
                <Box>
                  {!text ? (
                    <p className="text-muted">No text.</p>
                  ) : kind === "text" || kind === "code" ? (
                    <pre className="text-sm whitespace-pre-wrap">{indentJson(text) ?? text}</pre>
                  ) : (
                    <Markdown text={text} />
                  )}
                  <StepCitations step={step} run={run} />
                </Box>
              </Part>
            )}
            {kind === "agent" && (
              <Part title="Memories recalled">
                {recalled === 0 && <p className="text-muted">None.</p>}
                <RecalledList
                  memories={memories}
                  messages={messages}
                  passages={passages}
                  runId={run.id}
                />
              </Part>
            )}
          </div>
        )}
      </div>
      <Reasoning step={step} />
      <ModelUse step={step} />
    </>
  );
}

function Reasoning({ step: { reasoning } }: { step: Step }) {
  if (!reasoning) return null;
  return (
    <details>
      <summary className="w-fit rounded-xs font-semibold">Reasoning</summary>
      <p className="mt-1 mb-2 text-sm text-muted">
        What the model thought before it answered. No other step sees it, and it isn’t remembered.
      </p>
      <Box>
        <p className="whitespace-pre-wrap">{reasoning}</p>
      </Box>
    </details>
  );
}

function ModelUse({ step: { provider, model, usage, reused } }: { step: Step }) {
  if (reused || !(model || usage.total_tokens)) return null;
  const facts = [
    provider && (isDefault(provider) ? "Default provider" : provider),
    model,
    `${count(usage.prompt_tokens, "token")} in`,
    `${usage.completion_tokens.toLocaleString()} out`,
    usage.cost_usd === null ? "no price known" : formatMoney(usage.cost_usd),
  ];
  return <p className="text-sm text-muted tabular-nums">{facts.filter(Boolean).join(" · ")}</p>;
}

function Part({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}) {
  return (
    <div role="group" aria-label={title}>
      <div className="flex h-8 items-center justify-between">
        <h3 className="font-semibold">{title}</h3>
        {aside}
      </div>
      {children}
    </div>
  );
}

function Box({ children }: { children: ReactNode }) {
  return (
    <div
      tabIndex={0}
      className="grid max-h-120 grid-cols-1 gap-3 overflow-y-auto rounded-lg border bg-card p-3"
    >
      {children}
    </div>
  );
}

function Turn({ speaker, text }: { speaker: string; text: string }) {
  if (!text) return null;
  return (
    <div>
      <p className="text-xs font-medium text-muted">{speaker}</p>
      <pre className="text-sm whitespace-pre-wrap">{text}</pre>
    </div>
  );
}
