import { useQuery } from "@tanstack/react-query";
import { ShieldCheck, Square } from "lucide-react";
import { useMemo, useState } from "react";
import { RunInput } from "@/features/runs/results/TextSection";
import { setupOf, stopRun } from "@/features/runs/state/queries";
import { ResultHeading, ResultPage, ResultSheet } from "@/features/runs/transcript/ResultPage";
import { UnlessViewer } from "@/features/workspaces/UnlessViewer";
import { api, unwrap } from "@/shared/api/client";
import type { Comparison } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { canvasPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Failure, Loading } from "@/shared/ui/Placeholders";
import { ComparedRun } from "./ComparedRun";
import { Influences } from "./Influences";
import { MARKS } from "./MarkedText";

const NO_WORDS: string[] = [];

export default function ComparisonPage({ id }: { id: string }) {
  const query = useQuery({
    queryKey: ["memory", "comparison", id],
    queryFn: () =>
      unwrap(
        api.GET("/api/comparisons/{comparison_id}", { params: { path: { comparison_id: id } } }),
      ),
  });
  return (
    <ResultPage title="Comparison" noun="comparison" query={query}>
      {(comparison) => <BothRuns comparison={comparison} onNews={() => void query.refetch()} />}
    </ResultPage>
  );
}

function BothRuns({ comparison, onNews }: { comparison: Comparison; onNews: () => void }) {
  const { with_memory: on, without_memory: off, influences } = comparison;
  const { data: setup, error, refetch } = useQuery(setupOf(on.id));
  const [pointedId, setPointedId] = useState<string>();
  const evidence = useMemo(
    () =>
      influences.flatMap(({ memory, echoes }) =>
        !pointedId || memory.id === pointedId ? echoes : [],
      ),
    [influences, pointedId],
  );
  if (error) return <Failure title="This comparison didn’t load" error={error} retry={refetch} />;
  if (!setup) return <Loading />;

  const going = [on, off].filter(({ summary }) => !summary);
  return (
    <ResultSheet>
      <ResultHeading
        back={{ href: canvasPath(on.canvas_id), name: on.canvas_name }}
        title="With and without shared memory"
        facts={
          <>
            <span>{formatMoment(on.created_at)}</span>
            {on.subject && <span>about {on.subject}</span>}
            <span className="flex items-center gap-1 font-medium text-memory">
              <ShieldCheck className="size-3.5" /> Nothing {going.length > 0 ? "is" : "was"} written
              to the pool
            </span>
          </>
        }
      >
        {going.length > 0 && (
          <UnlessViewer of={going[0]}>
            <Button onClick={() => going.forEach(({ id }) => void stopRun(id))}>
              <Square className="size-3 fill-current" /> Stop
            </Button>
          </UnlessViewer>
        )}
      </ResultHeading>
      <RunInput setup={setup} />
      <div className="grid grid-cols-1 gap-x-4 gap-y-2 @3xl:grid-cols-2">
        <ComparedRun run={on} other={off} setup={setup} evidence={evidence} onNews={onNews} />
        <ComparedRun run={off} other={on} setup={setup} evidence={NO_WORDS} onNews={onNews} />
        {on.output && off.output && (
          <p className="col-span-full flex gap-3 text-sm text-muted">
            {on.output === off.output ? (
              "The two answers are the same."
            ) : (
              <>
                <span className={`px-1 ${MARKS.evidence}`}>From a memory</span>
                <span className={`px-1 ${MARKS.differs}`}>Differs from the other answer</span>
              </>
            )}
          </p>
        )}
      </div>
      {going.length === 0 && on.status === "completed" && (
        <Influences comparison={comparison} setup={setup} onPoint={setPointedId} />
      )}
    </ResultSheet>
  );
}
