import { useInfiniteQuery } from "@tanstack/react-query";
import type { Setup } from "@/api/types";
import { nameAt, nodePath } from "@/runs/places";
import { Failure } from "@/ui/Placeholders";
import { ShowMore } from "@/ui/ShowMore";
import { actionsOf } from "./queries";
import { callOf, Receipt, ReceiptList } from "./Receipt";

/** A transcript's tool calls. A run that made none has no such section. */
export function RunCalls({ runId, setup }: { runId: string; setup: Setup }) {
  const pages = useInfiniteQuery(actionsOf(runId));
  const actions = pages.data?.pages.flatMap((page) => page.items).reverse();
  if (pages.error)
    return <Failure title="The tool calls didn’t load" error={pages.error} retry={pages.refetch} />;
  if (!actions?.length) return null;
  return (
    <section aria-label="Actions" className="grid grid-cols-1 gap-3">
      <h2 className="text-lg font-semibold">Actions</h2>
      <ShowMore of={pages} />
      <ReceiptList>
        {actions.map((action) => (
          <Receipt
            key={action.id}
            call={callOf(action)}
            context={`In the step “${nameAt(setup, nodePath(action.path))}”`}
          />
        ))}
      </ReceiptList>
    </section>
  );
}
