import { isViewer } from "@/features/workspaces/roles";
import type { Pool } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { canvasPath } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { EmptyState, Loading } from "@/shared/ui/Placeholders";
import { isFiltered, NO_FILTERS, toMessageQuery } from "../filters/filters";
import { useHasMessages } from "../messages/queries";
import type { PoolTask } from "./PoolDialogs";

export function NoMemories({ pool, onTask }: { pool: Pool; onTask: (task: PoolTask) => void }) {
  const { params, change, hrefWith } = useAddress();
  const hasMessages = useHasMessages(toMessageQuery(pool.id, params));
  const toMessages = hasMessages && (
    <ButtonLink href={hrefWith({ view: "messages" })}>See the messages</ButtonLink>
  );

  if (isFiltered(params)) {
    return (
      <EmptyState
        title="No matches"
        action={
          <>
            <Button onClick={() => change(NO_FILTERS)}>Clear filters</Button>
            {params.subject && toMessages}
          </>
        }
      >
        No fact in {params.private ? "this agent’s private memory" : pool.name} passes these
        filters.
      </EmptyState>
    );
  }
  if (pool.documents > 0 && !params.private) {
    return (
      <EmptyState
        title="Documents, but no facts yet"
        action={
          <>
            <ButtonLink href={hrefWith({ view: "documents" })}>See the documents</ButtonLink>
            {toMessages}
          </>
        }
      >
        Agents recall passages from this pool’s {count(pool.documents, "document")}. The facts that
        they learn appear here.
      </EmptyState>
    );
  }
  if (hasMessages === undefined) return <Loading />;
  if (hasMessages) {
    return (
      <EmptyState title="Messages, but no facts yet" action={toMessages}>
        What was said is kept word for word.{" "}
        {pool.learning_pending > 0
          ? "Its facts appear here as they are learned."
          : "No current fact has come of it."}
      </EmptyState>
    );
  }
  return (
    <EmptyState
      title="Nothing to recall yet"
      action={
        !isViewer(pool) && (
          <>
            {pool.kind === "canvas" && (
              <ButtonLink href={canvasPath(pool.id)}>Run the canvas</ButtonLink>
            )}
            {!params.private && (
              <>
                <Button onClick={() => onTask("import")}>Import a file</Button>
                <ButtonLink href={hrefWith({ view: "documents" })}>Add documents</ButtonLink>
              </>
            )}
          </>
        )
      }
    >
      {pool.kind === "canvas"
        ? "Agents save facts here as they work."
        : "Choose this pool on a canvas’s memory node, and its agents will save facts here."}
    </EmptyState>
  );
}
