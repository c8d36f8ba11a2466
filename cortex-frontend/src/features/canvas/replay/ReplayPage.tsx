import { useQuery } from "@tanstack/react-query";
import { applyNodeChanges, ReactFlowProvider } from "@xyflow/react";
import { useState } from "react";
import { createStore } from "zustand";
import { toFlow } from "@/features/drawing/graph/drawing";
import { KindIcon } from "@/features/drawing/graph/KindIcon";
import { nameOf } from "@/features/drawing/graph/kinds";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { useRun } from "@/features/runs/live/runStore";
import { StatusPill } from "@/features/runs/live/StatusPill";
import { LiveText } from "@/features/runs/results/LiveText";
import { RecalledList } from "@/features/runs/results/RecalledList";
import { countRecalled } from "@/features/runs/state/applyEvent";
import { setupOf } from "@/features/runs/state/queries";
import { NODE_STATUSES } from "@/features/runs/state/statuses";
import { nameAt } from "@/features/runs/state/stepPaths";
import { ResultHeading, ResultPage } from "@/features/runs/transcript/ResultPage";
import { allPages, api, unwrap } from "@/shared/api/client";
import { queryClient } from "@/shared/api/queryClient";
import { byRun, runOf } from "@/shared/api/runs";
import type { Setup } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { runPath } from "@/shared/navigation/paths";
import { RecordedTime } from "@/shared/ui/Elapsed";
import { Section, SidePanel } from "@/shared/ui/SidePanel";
import { StatusLabel } from "@/shared/ui/StatusLabel";
import { frameAt, record } from "./recording";
import { ReplayCanvas } from "./ReplayCanvas";
import { ReplayControls } from "./ReplayControls";

/** A loop can have thousands of steps, so only the latest are shown. */
const LATEST_SHOWN = 20;

async function load(id: string) {
  const [run, setup, events] = await Promise.all([
    queryClient.fetchQuery(runOf(id)),
    queryClient.fetchQuery(setupOf(id)),
    allPages((cursor) => {
      const params = { ...byRun(id), query: { cursor } };
      return unwrap(api.GET("/api/execution/{execution_id}/events", { params }));
    }),
  ]);
  // The trigger shows what this run was given, which need not be what it held.
  const given = {
    input: setup.input,
    subject: run.subject,
    attachment_ids: setup.attachments.map(({ id }) => id),
  };
  const nodes = setup.graph.nodes?.map((node) =>
    node.kind === "trigger" ? { ...node, config: given } : node,
  );
  return { run, setup, flow: await toFlow({ ...setup.graph, nodes }), recording: record(events) };
}

export default function ReplayPage({ id }: { id: string }) {
  const query = useQuery({
    queryKey: ["replay", id],
    queryFn: () => load(id),
    staleTime: Infinity,
    gcTime: 0,
  });
  return (
    <ResultPage title="Replay" noun="run" query={query}>
      {(loaded) => <Replay {...loaded} />}
    </ResultPage>
  );
}

function Replay({ run, setup, flow, recording }: Awaited<ReturnType<typeof load>>) {
  const [frame, setFrame] = useState(() => frameAt(recording, 0));
  // Stores of its own: nothing here is saved, and the open canvas's run goes on undisturbed.
  const [stores] = useState(() => ({
    canvas: createStore(() => ({ ...useCanvas.getInitialState(), ...flow, id: run.canvas_id })),
    run: createStore(() => ({
      ...useRun.getInitialState(),
      ...frame.run,
      sharedMemory: run.shared_memory,
      launch: { id: run.id, sharedMemory: run.shared_memory, trial: run.trial },
    })),
  }));
  const instant = recording.cues[frame.shown - 1]?.event.at ?? run.created_at;

  function seek(ms: number) {
    const next = frameAt(recording, ms, frame);
    if (next === frame) return;
    setFrame(next);
    stores.run.setState(next.run);
  }

  const deselect = () =>
    stores.canvas.setState(({ nodes }) => ({
      nodes: nodes.map((node) => ({ ...node, selected: false })),
    }));

  return (
    <useCanvas.StandIn value={stores.canvas}>
      <useRun.StandIn value={stores.run}>
        <RecordedTime value={Date.parse(instant)}>
          <div className="shrink-0 border-b bg-card px-6 py-3">
            <ResultHeading
              back={{ href: runPath(run.id), name: "Transcript" }}
              title={`Replay of ${run.canvas_name}`}
              facts={`The canvas as it was on ${formatMoment(run.created_at)}. Long waits are shortened, and quick steps slowed. Select a node to read it.`}
            >
              <StatusPill />
            </ResultHeading>
          </div>
          <div className="relative flex min-h-0 flex-1">
            <div className="min-w-0 flex-1">
              <ReactFlowProvider>
                <ReplayCanvas
                  onChange={(changes) =>
                    stores.canvas.setState(({ nodes }) => ({
                      nodes: applyNodeChanges(changes, nodes),
                    }))
                  }
                />
              </ReactFlowProvider>
            </div>
            <SelectedNode setup={setup} runId={run.id} onClose={deselect} />
          </div>
          <ReplayControls length={recording.length} onSeek={seek} />
        </RecordedTime>
      </useRun.StandIn>
    </useCanvas.StandIn>
  );
}

function SelectedNode({
  setup,
  runId,
  onClose,
}: {
  setup: Setup;
  runId: string;
  onClose: () => void;
}) {
  const spec = useCanvas(({ nodes }) => nodes.find(({ selected }) => selected)?.data.spec);
  const nodes = useRun((run) => run.nodes);
  if (!spec || spec.kind === "memory") return null;

  // A trigger has no result, though it may carry a notice.
  const within =
    spec.kind === "trigger"
      ? []
      : [...nodes].filter(([path]) => `${path}/`.startsWith(`${spec.id}/`));
  return (
    <SidePanel
      label="Node"
      heading={
        <>
          <KindIcon kind={spec.kind} /> <span className="truncate">{nameOf(spec)}</span>
        </>
      }
      onClose={onClose}
    >
      <div tabIndex={0} className="divide-y -outline-offset-2">
        {within.length === 0 && (
          <p className="p-4 whitespace-pre-wrap text-muted">
            {spec.kind === "trigger" ? setup.input : "The run hasn’t reached it yet."}
          </p>
        )}
        {within.slice(-LATEST_SHOWN).map(([path, node]) => (
          <Section
            key={path}
            title={
              path === spec.id
                ? "At this moment"
                : nameAt(setup, path).slice(`${nameOf(spec)} › `.length)
            }
            aside={<StatusLabel status={NODE_STATUSES[node.status]} />}
          >
            <LiveText node={node} />
            {countRecalled(node) > 0 && (
              <RecalledList
                memories={node.recalled}
                messages={node.heard}
                passages={node.passages}
                runId={runId}
              />
            )}
          </Section>
        ))}
      </div>
    </SidePanel>
  );
}
