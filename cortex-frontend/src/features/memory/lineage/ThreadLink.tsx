import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { runOf } from "@/shared/api/runs";
import { threadPath } from "@/shared/navigation/paths";

/** Continues a line with the way to a run's thread, if the run was the assistant's. */
export function ThreadLink({ runId }: { runId: string }) {
  const threadId = useQuery({ ...runOf(runId), staleTime: Infinity }).data?.thread_id;
  if (!threadId) return null;
  return (
    <span className="font-normal text-muted">
      {" · "}
      <Link href={threadPath(threadId)} className="text-link">
        Open the thread
      </Link>
    </span>
  );
}
