import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { allCanvases } from "@/features/drawing/saving/queries";
import type { UsageQuery, UsageRow } from "@/shared/api/types";
import { canvasPath } from "@/shared/navigation/paths";
import { Card } from "@/shared/ui/Card";
import { LoadedItems } from "@/shared/ui/Loaded";
import { ShowMore } from "@/shared/ui/ShowMore";
import { PriceDialog } from "./Prices";
import { ownPrices, usagePages } from "./queries";
import { UsageTable } from "./UsageTable";

const HEADINGS = { canvas: "Canvas", subject: "Subject", model: "Model" };

interface BreakdownProps {
  by: keyof typeof HEADINGS;
  query: UsageQuery;
  setsPrices?: boolean;
}

/** The costliest first. */
export function Breakdown({ by, query, setsPrices }: BreakdownProps) {
  const pages = useInfiniteQuery(usagePages({ ...query, group_by: by }));

  function name(row: UsageRow) {
    if (row.label === null) return <span className="text-muted">No {by}</span>;
    if (by === "canvas") return <CanvasName row={row} />;
    return setsPrices && row.unpriced_tokens > 0 ? <Unpriced model={row.label} /> : row.label;
  }

  return (
    <Card title={`By ${by}`}>
      <LoadedItems what="The usage" query={pages}>
        {(rows) => <UsageTable heading={HEADINGS[by]} rows={rows} name={name} />}
      </LoadedItems>
      <ShowMore of={pages} />
    </Card>
  );
}

/** A row can also be for the assistant, a pool, or a canvas that is gone. */
function CanvasName({ row: { key, label } }: { row: UsageRow }) {
  const canvases = useQuery({ ...allCanvases, refetchOnMount: false }).data;
  const canvas = canvases?.find(({ id }) => id === key);
  if (!canvas) return label;
  return (
    <Link href={canvasPath(canvas.id)} className="text-link">
      {label}
    </Link>
  );
}

function Unpriced({ model }: { model: string }) {
  const price = useQuery(ownPrices).data?.find((it) => it.model === model);
  const [setting, setSetting] = useState(false);
  return (
    <>
      <span className="mr-1">{model}</span>{" "}
      <button
        className="text-link text-sm whitespace-nowrap text-muted"
        onClick={() => setSetting(true)}
      >
        {price ? "Priced from now on" : "Set a price"}
      </button>
      {setting && <PriceDialog of={price ?? { model }} onClose={() => setSetting(false)} />}
    </>
  );
}
