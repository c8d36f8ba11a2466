import { useInfiniteQuery } from "@tanstack/react-query";
import { clsx } from "clsx";
import { ChevronRight, History } from "lucide-react";
import { useState } from "react";
import { KindIcon } from "@/features/drawing/graph/KindIcon";
import type { Execution, Setup } from "@/shared/api/types";
import { count, formatDuration, formatMoney } from "@/shared/format/format";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { ShowMore } from "@/shared/ui/ShowMore";
import { StatusLabel, toneClass } from "@/shared/ui/StatusLabel";
import { useNow } from "@/shared/ui/useNow";
import { NO_RUN, type Run } from "../state/applyEvent";
import { stepsOf } from "../state/queries";
import { NODE_STATUSES } from "../state/statuses";
import { flatten, outline, scaleOf, type Entry, type Scale } from "./outline";
import { EmptyNote } from "./ResultPage";
import { StepDetail } from "./StepDetail";

const OUTCOMES = { completed: "done", failed: "failed", skipped: "skipped" } as const;
const INDENT = 20;
const percent = (share: number) => `${share * 100}%`;

interface TimelineProps {
  run: Execution;
  setup: Setup;
  /** What the events of a run that is still going have told. */
  nodes: Run["nodes"];
}

export function Timeline({ run, setup, nodes }: TimelineProps) {
  const ended = run.summary !== null;
  const pages = useInfiniteQuery(stepsOf(run.id, ended));
  const now = useNow(!ended);
  if (!pages.data) {
    if (!pages.error) return <Loading />;
    return <Failure title="The steps didn’t load" error={pages.error} retry={pages.refetch} />;
  }

  const steps = pages.data.pages.flatMap((page) => page.items);
  // With pages still to load, a node without a step may have ended long ago.
  const following = (!ended || pages.isPlaceholderData) && !pages.hasNextPage;
  const entries = outline(setup, steps, following ? nodes : NO_RUN.nodes, now);
  const scale = scaleOf(entries);
  const priced = steps.some(({ usage }) => usage.cost_usd !== null);
  return (
    <section aria-label="Steps" className="grid grid-cols-1 gap-3">
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <h2 className="text-lg font-semibold">Steps</h2>
        <p className="text-sm text-muted">
          Open an agent for its exact prompt.
          {scale.cuts.length > 0 && " Hatched stretches are waits, drawn shorter than they were."}
        </p>
      </div>
      {entries.length === 0 ? (
        <EmptyNote>
          {ended ? "The run ended before any step did." : "No step has begun yet."}
        </EmptyNote>
      ) : (
        <div className="overflow-hidden rounded-xl border bg-card shadow-card">
          <Rows entries={entries} depth={0} scale={scale} priced={priced} run={run} />
        </div>
      )}
      <ShowMore of={pages} />
    </section>
  );
}

interface Drawing {
  depth: number;
  scale: Scale;
  /** Some step has a known cost, so there is a column for it. */
  priced: boolean;
  run: Execution;
}

function Rows({ entries, ...drawing }: Drawing & { entries: Entry[] }) {
  return (
    <ul className={clsx("divide-y", drawing.depth > 0 && "border-t")}>
      {entries.map((entry) => (
        <Row key={entry.path} entry={entry} {...drawing} />
      ))}
    </ul>
  );
}

function statusOf({ step, live, inner }: Entry): keyof typeof NODE_STATUSES {
  if (step?.outcome === "stopped" && step.kind === "tool") return "stopped";
  if (step?.outcome === "stopped") return step.kind === "approval" ? "rejected" : "skipped";
  if (step?.handled) return "fellBack";
  if (step) return OUTCOMES[step.outcome];
  if (live) return live.status;
  const within = inner.map(statusOf);
  const telling = [
    "asking",
    "running",
    "retrying",
    "waiting",
    "failed",
    "rejected",
    "fellBack",
  ] as const;
  return telling.find((status) => within.includes(status)) ?? "done";
}

function Row({ entry, depth, scale, priced, run }: Drawing & { entry: Entry }) {
  const { name, node, step, start, end, inner } = entry;
  const status = NODE_STATUSES[statusOf(entry)];
  const [toggled, setToggled] = useState<boolean>();
  // A loop shows its rounds, and a round its steps only if one of them failed.
  const open = toggled ?? (status.tone === "error" || Boolean(node && inner.length > 0));
  const used = flatten([entry]).flatMap(({ step }) =>
    step && !step.reused && step.usage.total_tokens > 0 ? step.usage : [],
  );
  const tokens = used.reduce((sum, usage) => sum + usage.total_tokens, 0);
  const cost = used.some(({ cost_usd }) => cost_usd === null)
    ? "no price"
    : formatMoney(used.reduce((sum, usage) => sum + (usage.cost_usd ?? 0), 0));
  const stretch = (from: number, to: number) => ({
    left: percent(scale.at(from)),
    width: percent(scale.at(to) - scale.at(from)),
  });

  return (
    <li aria-label={name}>
      <button
        aria-expanded={open}
        onClick={() => setToggled(!open)}
        className="flex h-10 w-full items-center gap-4 pr-4 pl-3 text-left -outline-offset-2 hover:bg-canvas"
      >
        <span
          className="flex w-72 min-w-0 items-center gap-2 @max-3xl:flex-1"
          style={{ paddingLeft: depth * INDENT }}
        >
          <ChevronRight className={clsx("size-3.5 text-muted", open && "rotate-90")} />
          {node && <KindIcon kind={node.kind} />}
          <span className="truncate font-medium">{name}</span>{" "}
          {step?.case && <span className="truncate text-sm text-muted">took “{step.case}”</span>}
        </span>{" "}
        <span className="w-22 shrink-0">
          <StatusLabel
            status={step?.reused ? { word: "Reused", icon: History, tone: "muted" } : status}
          />
        </span>{" "}
        <span className={clsx("relative h-2 flex-1 @max-3xl:hidden", toneClass(status))}>
          <span
            style={stretch(start, end)}
            className={clsx(
              "absolute h-full min-w-1 rounded-xs bg-current",
              inner.length > 0 && "opacity-40",
            )}
          />
          {scale.cuts
            .filter(([from, to]) => from >= start && to <= end)
            .map(([from, to]) => (
              <span
                key={from}
                style={stretch(from, to)}
                className="absolute h-full bg-[repeating-linear-gradient(120deg,var(--color-card)_0_3px,transparent_3px_5px)]"
              />
            ))}
        </span>
        <span className="w-22 shrink-0 text-right text-sm text-muted tabular-nums @max-lg:hidden">
          {tokens > 0 && count(tokens, "token")}
        </span>{" "}
        {priced && (
          <span className="w-15 shrink-0 text-right text-sm text-muted tabular-nums @max-xl:hidden">
            {tokens > 0 && cost}
          </span>
        )}{" "}
        <span className="w-14 shrink-0 text-right text-sm text-muted tabular-nums @max-sm:hidden">
          {formatDuration(end - start)}
        </span>
      </button>
      {open && inner.length > 0 && (
        <Rows entries={inner} depth={depth + 1} scale={scale} priced={priced} run={run} />
      )}
      {open && <StepDetail entry={entry} indent={34 + depth * INDENT} run={run} />}
    </li>
  );
}
