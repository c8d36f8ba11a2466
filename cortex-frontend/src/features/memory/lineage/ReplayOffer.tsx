import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { Link, useLocation } from "wouter";
import { api, unwrap } from "@/shared/api/client";
import type { Memory } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { evaluationPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { ErrorNotice } from "@/shared/ui/ErrorNotice";
import { Notice } from "@/shared/ui/Notice";
import { Section } from "@/shared/ui/SidePanel";
import { useAction } from "@/shared/ui/useAction";

const REPLAY = "/api/memory/{memory_id}/replay";

/** Shown on a fact that runs were given before it was corrected. */
export function ReplayOffer({ memory }: { memory: Memory }) {
  const [, navigate] = useLocation();
  const params = { path: { memory_id: memory.id } };
  const runs = useQuery({
    queryKey: ["memory", "one", memory.id, "replayable"],
    queryFn: () => unwrap(api.GET(REPLAY, { params })),
  }).data?.runs;
  const replay = useAction({ mutationFn: () => unwrap(api.POST(REPLAY, { params })) });
  if (!runs) return null;

  const start = () =>
    replay.mutate(undefined, {
      onSuccess({ evaluations: [first, second], left_out }) {
        if (first && !second && left_out.length === 0) navigate(evaluationPath(first.id));
      },
    });

  return (
    <Section title="Before the correction">
      <p className="text-muted">
        {count(runs, "run")} relied on what this said before. Replay repeats{" "}
        {runs === 1 ? "it as a trial" : "them as trials"}, to show whose answers would have changed.
      </p>
      <Button busy={replay.isPending} onClick={start}>
        {!replay.isPending && <History className="size-3.5" />} Replay
      </Button>
      {replay.error && <ErrorNotice error={replay.error} />}
      {replay.data && (
        <Notice>
          {replay.data.evaluations.map(({ id, canvas_name, cases }) => (
            <p key={id}>
              <Link href={evaluationPath(id)} className="text-link font-medium">
                See {count(cases, "run")} of {canvas_name}
              </Link>
            </p>
          ))}
          {replay.data.left_out.map((why) => (
            <p key={why}>{why}</p>
          ))}
        </Notice>
      )}
    </Section>
  );
}
