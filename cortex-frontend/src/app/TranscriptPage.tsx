import { SaveAsCase } from "@/features/evaluations/SaveAsCase";
import RunPage from "@/features/runs/transcript/RunPage";

export default function TranscriptPage({ id }: { id: string }) {
  return <RunPage id={id} actions={(run) => <SaveAsCase run={run} />} />;
}
