import type { KindInfo } from "@/shared/api/types";

interface KindPickerProps {
  kinds: KindInfo[];
  value: string;
  onChange: (kind: string) => void;
}

/** Hosted vendors first, then servers of one's own, and last the local model. */
const rank = ({ needs_key, is_local }: KindInfo) => Number(!needs_key) + Number(is_local);

export function KindPicker({ kinds, value, onChange }: KindPickerProps) {
  return (
    <div role="radiogroup" aria-label="Kind" className="grid grid-cols-2 gap-2 sm:grid-cols-4">
      {kinds
        .toSorted((a, b) => rank(a) - rank(b))
        .map(({ kind, title }) => (
          <label
            key={kind}
            className="flex min-h-10 cursor-pointer items-center gap-1.5 rounded-lg border border-edge/45 py-1 pr-1 pl-2.5 leading-4 font-medium hover:bg-wash has-checked:border-text has-checked:ring-[0.5px] has-checked:ring-text"
          >
            <input
              type="radio"
              name="kind"
              checked={kind === value}
              onChange={() => onChange(kind)}
              className="size-3.5 shrink-0 accent-text"
            />
            {title}
          </label>
        ))}
    </div>
  );
}
