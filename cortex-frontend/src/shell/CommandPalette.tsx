import { Search } from "lucide-react";
import { useEffect, useId, useLayoutEffect, useRef, useState, type KeyboardEvent } from "react";
import { Keys } from "./Keys";
import { usePaletteEntries, type Entry } from "./paletteEntries";

const ARROW_STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

export default function CommandPalette({ onClose }: { onClose: () => void }) {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const [search, setSearch] = useState("");
  const [cursor, setCursor] = useState(0);
  const { groups, searching, error } = usePaletteEntries(search.trim());
  const entries = groups.flatMap(([, entries]) => entries);
  const active = entries.at(cursor % entries.length);
  const idOf = (entry: Entry) => `${id}-${entries.indexOf(entry)}`;
  const activeId = active && idOf(active);

  useLayoutEffect(() => dialog.current?.showModal(), []);
  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: "nearest" });
  }, [activeId]);

  /** Closing hands the focus back first, so that an entry can move it on. */
  function close(then?: Entry["act"]) {
    dialog.current?.close();
    onClose();
    then?.();
  }

  function onKeyDown(event: KeyboardEvent) {
    event.stopPropagation();
    const step = ARROW_STEPS[event.key];
    if (event.nativeEvent.isComposing) return;
    if (step) setCursor(cursor + step);
    else if (event.key === "Enter" && active) close(active.act);
    else if (event.key === "k" && (event.metaKey || event.ctrlKey)) close();
    else return;
    event.preventDefault();
  }

  return (
    <dialog
      ref={dialog}
      aria-label="Search and commands"
      onCancel={() => close()}
      onClick={({ target, currentTarget }) => target === currentTarget && close()}
      onKeyDown={onKeyDown}
      className="floating nokey mx-auto mt-[14vh] w-140 animate-appear whitespace-normal backdrop:bg-[#00000080]"
    >
      <div className="flex h-12 items-center gap-2.5 border-b px-4">
        <Search className="text-muted" />
        <input
          role="combobox"
          aria-label="Search"
          aria-expanded={entries.length > 0}
          aria-controls={id}
          aria-activedescendant={activeId}
          placeholder="Search commands, nodes, canvases and memories"
          maxLength={500}
          value={search}
          onChange={(event) => {
            setSearch(event.target.value);
            setCursor(0);
          }}
          className="min-w-0 flex-1 text-[14px] outline-none placeholder:text-muted"
        />
      </div>
      <div
        id={id}
        role="listbox"
        aria-label="Results"
        tabIndex={0}
        className="max-h-[min(24rem,60vh)] scroll-py-8 overflow-y-auto p-1.5 -outline-offset-2 empty:hidden"
      >
        {groups.map(([heading, members]) => (
          <div key={heading} role="group" aria-label={heading}>
            <p aria-hidden className="px-2.5 pt-2 pb-1 text-sm font-medium text-muted">
              {heading}
            </p>
            {members.map((entry) => (
              <div
                key={idOf(entry)}
                id={idOf(entry)}
                role="option"
                aria-selected={entry === active}
                onPointerMove={() => setCursor(entries.indexOf(entry))}
                onClick={() => close(entry.act)}
                className="flex h-9 cursor-pointer items-center gap-2.5 rounded-lg px-2.5 aria-selected:bg-wash [&>svg]:text-muted"
              >
                {entry.icon}
                <span className="flex-1 truncate">{entry.label}</span>
                {entry.note && <span className="text-sm text-muted">{entry.note}</span>}
                {entry.keys && <Keys keys={entry.keys} />}
              </div>
            ))}
          </div>
        ))}
      </div>
      <p role="status" className="px-4 py-3 text-muted empty:hidden">
        {error?.message ??
          (!active && (searching ? "Searching…" : "No command, node, canvas or memory matches."))}
      </p>
    </dialog>
  );
}
