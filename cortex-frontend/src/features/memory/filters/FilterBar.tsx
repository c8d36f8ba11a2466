import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { MemoryQuery } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";
import { Button } from "@/shared/ui/Button";
import { Dates, Filter, SearchBox } from "@/shared/ui/FilterControls";
import { focusAround } from "@/shared/ui/focus";
import { poolFacets } from "../pools/queries";
import { DayControl } from "./DayControl";
import { chosenDay, FLAG_LABELS, isFiltered, NO_FILTERS, STATUS_LABELS } from "./filters";

const OTHER_STATUSES = Object.entries(STATUS_LABELS)
  .filter(([value]) => value !== "active")
  .map(([value, label]) => ({ value, label }));

export function FilterBar({ query }: { query: MemoryQuery }) {
  const { params, change } = useAddress();
  const { data: facets } = useQuery(poolFacets(query.pool_id, query.private));

  return (
    <div
      role="search"
      aria-label="Filters"
      className="flex shrink-0 flex-wrap items-center gap-2 border-b px-6 py-3"
    >
      <SearchBox label="Search memories" placeholder="Search by meaning or keyword" />
      <Filter name="subject" label="Subject" unset="Any subject" options={facets?.subjects} />
      <Filter name="agent" label="Agent" unset="Any agent" options={facets?.agents} />
      <Filter name="category" label="Category" unset="Any category" options={facets?.categories} />
      {!chosenDay(params) && (
        <Filter
          name="status"
          label="Status"
          unset={STATUS_LABELS.active}
          options={OTHER_STATUSES}
        />
      )}
      <Dates />
      <DayControl />
      {query.flag && <Chip name="flag" label={FLAG_LABELS[query.flag]} />}
      {query.needs_review && <Chip name="needs_review" label="Needs review" />}
      {isFiltered(params) && (
        <Button
          variant="quiet"
          onClick={(event) => {
            focusAround(event.currentTarget);
            change(NO_FILTERS);
          }}
        >
          Clear
        </Button>
      )}
    </div>
  );
}

/** A filter that is set from elsewhere, and can only be removed here. */
function Chip({ name, label }: { name: string; label: string }) {
  const { change } = useAddress();
  return (
    <Button
      aria-label={`Remove the filter ${label}`}
      className="border-text bg-wash"
      onClick={() => change({ [name]: null })}
    >
      {label} <X className="size-3.5" />
    </Button>
  );
}
