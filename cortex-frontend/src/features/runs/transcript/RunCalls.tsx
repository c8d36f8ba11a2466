import { useInfiniteQuery } from "@tanstack/react-query";
import { actionsOf } from "@/features/tools/queries";
import type { Setup } from "@/shared/api/types";
import { Failure } from "@/shared/ui/Placeholders";
import { ShowMore } from "@/shared/ui/ShowMore";
import { callOf, Receipt, ReceiptList } from "../results/Receipt";
import { nameAt, nodePath } from "../state/stepPaths";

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
