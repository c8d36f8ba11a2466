/** Filters that keep their values in the page's address. */
import { clsx } from "clsx";
import { CalendarDays, Search } from "lucide-react";
import type { Facet } from "@/shared/api/types";
import { LAST_DAY, startOfDay } from "@/shared/format/days";
import { formatDate } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { TextField } from "./Fields";
import { Menu } from "./Menu";

export function SearchBox({ label, placeholder }: { label: string; placeholder: string }) {
  const { params, change } = useAddress();
  return (
    <div className="relative max-w-120 flex-1 basis-56 @max-3xl:max-w-none @max-3xl:basis-full">
      <Search className="pointer-events-none absolute top-2 left-2.5 text-muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={placeholder}
        maxLength={500}
        className="control h-8 pl-8 text-ellipsis"
        value={params.q ?? ""}
        onChange={(event) => change({ q: event.target.value }, { replace: true })}
      />
    </div>
  );
}

interface FilterProps {
  name: string;
  label: string;
  unset: string;
  options?: (Omit<Facet, "count"> & { count?: number })[];
}

export function Filter({ name, label, unset, options = [] }: FilterProps) {
  const { params, change } = useAddress();
  const chosen = params[name] ?? "";
  return (
    <select
      aria-label={label}
      value={chosen}
      onChange={(event) => change({ [name]: event.target.value })}
      className={clsx(
        "control field-sizing-content h-8 w-auto max-w-40 truncate py-0",
        chosen && "border-text font-medium",
      )}
    >
      <option value="">{unset}</option>
      {/* Only the commonest values are listed, but a link can name any. */}
      {chosen && !options.some(({ value }) => value === chosen) && (
        <option value={chosen}>{chosen}</option>
      )}
      {options.map(({ value, label, count }) => (
        <option key={value} value={value}>
          {label}
          {count !== undefined && value !== chosen && ` (${count.toLocaleString()})`}
        </option>
      ))}
    </select>
  );
}

export function Dates() {
  const { params, change } = useAddress();
  const [from, to] = [params.from, params.to]
    .map((day) => startOfDay(day))
    .map((start) => start && formatDate(start));
  const range = from && to ? `${from} to ${to}` : from ? `From ${from}` : to && `Up to ${to}`;
  const field = (name: string) => ({
    type: "date",
    max: LAST_DAY,
    // Uncontrolled, since a half-typed date has no value and would be wiped.
    defaultValue: params[name],
    onChange: ({ target }: { target: HTMLInputElement }) =>
      change({ [name]: target.value }, { replace: true }),
  });

  return (
    <Menu
      worded
      label="Dates"
      align="end"
      width={208}
      trigger={
        <>
          <CalendarDays className="size-3.5 text-muted" />
          <span className={clsx(!range && "font-normal")}>{range ?? "Any date"}</span>
        </>
      }
    >
      <div className="grid gap-3 p-2">
        <TextField label="From" {...field("from")} />
        <TextField label="To" {...field("to")} />
      </div>
    </Menu>
  );
}
