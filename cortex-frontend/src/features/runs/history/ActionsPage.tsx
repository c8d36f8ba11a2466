import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { actionsOf } from "@/features/tools/queries";
import type { Action } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { ASSISTANT_PATH, originOf, runPath } from "@/shared/navigation/paths";
import { ButtonLink } from "@/shared/ui/Button";
import { LoadedItems } from "@/shared/ui/Loaded";
import { EmptyState } from "@/shared/ui/Placeholders";
import { ShowMore } from "@/shared/ui/ShowMore";
import { callOf, Receipt, ReceiptList } from "../results/Receipt";
import { HistoryFrame, LIVE_POLL_MS } from "./HistoryFrame";

export default function ActionsPage() {
  const query = useInfiniteQuery({
    ...actionsOf(),
    refetchInterval: ({ state }) =>
      state.data?.pages[0]?.items.some(({ status }) => status === "started") && LIVE_POLL_MS,
  });
  return (
    <HistoryFrame>
      <LoadedItems what="The action log" query={query}>
        {(actions) =>
          actions.length > 0 ? (
            <div className="flex-1 overflow-y-auto">
              <div className="grid max-w-5xl grid-cols-1 gap-3 p-6">
                <p className="text-muted">
                  Every tool call made in your name, by the assistant or by a canvas. Newest first.
                </p>
                <ReceiptList>
                  {actions.map((action) => (
                    <Receipt
                      key={action.id}
                      call={callOf(action)}
                      context={<Origin of={action} />}
                    />
                  ))}
                </ReceiptList>
                <ShowMore of={query} />
              </div>
            </div>
          ) : (
            <EmptyState
              title="No actions yet"
              action={
                <ButtonLink variant="primary" href={ASSISTANT_PATH}>
                  Open the assistant
                </ButtonLink>
              }
            >
              Every tool call made in your name is listed here, with its arguments and its receipt.
            </EmptyState>
          )
        }
      </LoadedItems>
    </HistoryFrame>
  );
}

function Origin({ of: action }: { of: Action }) {
  const { href, name } = originOf(action);
  return (
    <>
      {formatMoment(action.created_at)} ·{" "}
      <Link href={href} className="text-link">
        {name}
      </Link>{" "}
      ·{" "}
      <Link href={runPath(action.execution_id)} className="text-link">
        Run
      </Link>
    </>
  );
}
