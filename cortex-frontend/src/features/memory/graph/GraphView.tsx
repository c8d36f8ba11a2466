import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Crosshair } from "lucide-react";
import { api, isMissing, unwrap } from "@/shared/api/client";
import { countMemories } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { Button } from "@/shared/ui/Button";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";
import type { ViewProps } from "../list/MemoryTable";
import { poolKey } from "../pools/queries";
import { MemoryGraph } from "./MemoryGraph";

const MOST_DRAWN = 200;
const NEIGHBOURS = 40;

export default function GraphView({ query, selection, empty }: ViewProps) {
  const { params, change } = useAddress();
  const { around, memory: openId } = params;
  const asked = { ...query, around, limit: around || query.q ? NEIGHBOURS : MOST_DRAWN };
  const {
    data: network,
    error,
    refetch,
  } = useQuery({
    queryKey: poolKey(query.pool_id, "network", asked),
    queryFn: () => unwrap(api.GET("/api/memory/network", { params: { query: asked } })),
    placeholderData: keepPreviousData,
  });
  const showAll = (
    <Button className="h-7 text-sm" onClick={() => change({ around: null })}>
      Show the whole pool
    </Button>
  );

  if (around && isMissing(error)) {
    return (
      <EmptyState title="No such memory" action={showAll}>
        The memory at the centre of this graph was erased.
      </EmptyState>
    );
  }
  if (error) return <Failure title="The graph didn’t load" error={error} retry={refetch} />;
  if (!network) return <Loading />;
  const drawn = network.memories.length;
  if (drawn === 0) return empty;

  function caption(matching: number) {
    if (around) return `One memory and the ${drawn - 1} most like it`;
    if (query.q) return `The best matches: ${countMemories(drawn)}`;
    if (drawn >= matching) return countMemories(drawn);
    return `${drawn} of ${countMemories(matching)}: disputed, then newest. Filter to see others.`;
  }

  return (
    <>
      <MemoryGraph
        key={around}
        network={network}
        openId={openId}
        selection={selection}
        onOpen={(memory) => change({ memory })}
      />
      <div className="flex h-11 shrink-0 items-center gap-2 border-t pr-4 pl-6">
        <p role="status" className="flex-1 truncate text-sm text-muted tabular-nums">
          {caption(network.matching)}
        </p>
        {openId && openId !== around && (
          <Button className="h-7 text-sm" onClick={() => change({ around: openId })}>
            <Crosshair className="size-3.5" /> Centre on this memory
          </Button>
        )}
        {around && showAll}
      </div>
    </>
  );
}
