import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { edit } from "@/features/drawing/editing/undo";
import { differences } from "@/features/drawing/graph/differences";
import { redraw, toFlow } from "@/features/drawing/graph/drawing";
import { toGraph } from "@/features/drawing/graph/flow";
import { flushCanvas } from "@/features/drawing/saving/autosave";
import { useCanvas } from "@/features/drawing/store/canvasStore";
import { showWholeGraph } from "@/features/drawing/store/viewRequests";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import { api, BY_CURSOR, unwrap } from "@/shared/api/client";
import { count, formatMoment } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Dialog } from "@/shared/ui/Dialog";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { toast } from "@/shared/ui/toasts";
import { Sketch } from "../list/Sketch";

export default function VersionHistory({ onClose }: { onClose: () => void }) {
  const id = useCanvas((canvas) => canvas.id);
  const current = useCanvas((canvas) => canvas.revision);
  const [chosen, setChosen] = useState<number>();
  const history = useInfiniteQuery({
    queryKey: ["versions", id],
    gcTime: 0,
    async queryFn({ pageParam: cursor }) {
      await flushCanvas();
      const params = { path: { canvas_id: id }, query: { cursor } };
      return unwrap(api.GET("/api/canvases/{canvas_id}/versions", { params }));
    },
    ...BY_CURSOR,
  });
  const versions = history.data?.pages.flatMap(({ items }) => items) ?? [];
  const shown = chosen ?? versions[0]?.revision;

  return (
    <Dialog
      wide
      title="Version history"
      description="Restoring makes a new version, so nothing is lost. Memories and runs stay as they are."
      onClose={onClose}
    >
      <div className="flex h-[min(26rem,62vh)] gap-4 max-sm:flex-col">
        {history.isPending && <Loading />}
        {history.isLoadingError && (
          <Failure title="The history didn’t load" error={history.error} retry={history.refetch} />
        )}
        {shown !== undefined && (
          <>
            <div
              role="group"
              aria-label="Versions"
              className="-ml-2 shrink-0 overflow-y-auto max-sm:max-h-32 sm:w-52"
            >
              {versions.map(({ revision, saved_at, saved_by, nodes }) => (
                <button
                  key={revision}
                  aria-current={revision === shown}
                  title={saved_by ? `Saved by ${saved_by}` : undefined}
                  onClick={() => setChosen(revision)}
                  className="menu-item flex-wrap justify-between gap-y-0 py-1.5 aria-[current=true]:bg-wash"
                >
                  <span className="font-medium">Version {revision}</span>{" "}
                  <span className="text-sm text-muted">
                    {revision === current ? "Current" : count(nodes, "node")}
                  </span>{" "}
                  <span className="w-full text-sm text-muted">{formatMoment(saved_at)}</span>
                </button>
              ))}
              {history.hasNextPage && (
                <Button
                  variant="quiet"
                  busy={history.isFetching}
                  onClick={() => history.fetchNextPage()}
                >
                  Show older
                </Button>
              )}
            </div>
            <Preview canvasId={id} revision={shown} onRestored={onClose} />
          </>
        )}
      </div>
    </Dialog>
  );
}

interface PreviewProps {
  canvasId: string;
  revision: number;
  onRestored: () => void;
}

function Preview({ canvasId, revision, onRestored }: PreviewProps) {
  const canvas = useCanvas((all) => all);
  const version = useQuery({
    queryKey: ["version", canvasId, revision],
    staleTime: Infinity,
    async queryFn() {
      const params = { path: { canvas_id: canvasId, revision } };
      const found = api.GET("/api/canvases/{canvas_id}/versions/{revision}", { params });
      return toFlow((await unwrap(found)).graph);
    },
  });
  if (version.error)
    return (
      <Failure title="This version didn’t load" error={version.error} retry={version.refetch} />
    );
  if (!version.data) return <Loading />;

  const graph = toGraph(version.data);
  const changes = differences(toGraph(canvas), graph);

  // As an edit like any other, it can be undone, and is merged with what other tabs save.
  function restore() {
    edit((canvas) => redraw(canvas, { name: canvas.name, graph }));
    void flushCanvas();
    onRestored();
    showWholeGraph();
    toast({ tone: "info", title: `Restored version ${revision}`, detail: "Undo takes this back." });
  }

  return (
    <section aria-label="Preview" className="flex min-h-0 min-w-0 flex-1 flex-col gap-3">
      <Sketch
        flow={version.data}
        label={`The nodes of version ${revision}`}
        className="h-1/2 shrink-0 rounded-xl border bg-canvas p-2"
      />
      <div tabIndex={0} className="min-h-0 flex-1 overflow-y-auto">
        <h3 className="font-semibold">
          {changes.length > 0 ? "Restoring this version" : "The same as the canvas is now"}
        </h3>
        <ul className="list-inside list-disc text-muted">
          {changes.map((change, index) => (
            <li key={index}>{change}</li>
          ))}
        </ul>
      </div>
      <UnlessViewer of={canvas}>
        <Button variant="primary" className="self-end" disabled={!changes.length} onClick={restore}>
          Restore version {revision}
        </Button>
      </UnlessViewer>
    </section>
  );
}
