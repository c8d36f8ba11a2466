import { Autocomplete } from "@base-ui/react/autocomplete";
import { Search } from "lucide-react";
import { useRef, useState, type KeyboardEvent } from "react";
import { Keys } from "@/shared/commands/Keys";
import { useModal } from "@/shared/ui/layers";
import { usePaletteEntries, type PaletteEntry } from "./paletteEntries";

interface Group {
  heading: string;
  items: PaletteEntry[];
}

export default function CommandPalette({ onClose }: { onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [search, setSearch] = useState("");
  const { groups, searching, error } = usePaletteEntries(search.trim());
  useModal(dialog);

  /** Closing hands the focus back first, so that an entry can move it on. */
  function close(then?: PaletteEntry["act"]) {
    dialog.current?.close();
    onClose();
    then?.();
  }

  function closeByKey(event: KeyboardEvent) {
    const toggles = event.key === "k" && (event.metaKey || event.ctrlKey);
    if (event.nativeEvent.isComposing || !(toggles || event.key === "Escape")) return;
    event.preventDefault();
    event.stopPropagation();
    close();
  }

  return (
    <dialog
      ref={dialog}
      aria-label="Search and commands"
      onCancel={() => close()}
      onClick={({ target, currentTarget }) => target === currentTarget && close()}
      onKeyDownCapture={closeByKey}
      onKeyDown={(event) => event.stopPropagation()}
      className="floating nokey mx-auto mt-[14vh] w-140 animate-appear whitespace-normal backdrop:bg-[#00000080]"
    >
      <Autocomplete.Root
        open
        inline
        mode="none"
        autoHighlight="always"
        keepHighlight
        items={groups.map(([heading, items]): Group => ({ heading, items }))}
        value={search}
        onValueChange={(typed, { reason }) => reason === "input-change" && setSearch(typed)}
      >
        <div className="flex h-12 items-center gap-2.5 border-b px-4">
          <Search className="text-muted" />
          <Autocomplete.Input
            aria-label="Search"
            placeholder="Search commands, nodes, canvases and memories"
            maxLength={500}
            className="min-w-0 flex-1 text-[14px] outline-none placeholder:text-muted"
          />
        </div>
        <Autocomplete.List
          aria-label="Results"
          tabIndex={0}
          className="max-h-[min(24rem,60vh)] scroll-py-8 overflow-y-auto p-1.5 -outline-offset-2 empty:hidden"
        >
          {({ heading, items }: Group) => (
            <Autocomplete.Group key={heading} items={items}>
              <Autocomplete.GroupLabel className="px-2 pt-2 pb-1 text-sm font-medium text-muted">
                {heading}
              </Autocomplete.GroupLabel>
              <Autocomplete.Collection>
                {(entry: PaletteEntry, index: number) => (
                  <Autocomplete.Item
                    key={index}
                    value={entry}
                    onClick={() => close(entry.act)}
                    className="option h-9 [&>svg]:text-muted"
                  >
                    {entry.icon}
                    <span className="flex-1 truncate">{entry.label}</span>
                    {entry.note && <span className="text-sm text-muted">{entry.note}</span>}
                    {entry.keys && <Keys keys={entry.keys} />}
                  </Autocomplete.Item>
                )}
              </Autocomplete.Collection>
            </Autocomplete.Group>
          )}
        </Autocomplete.List>
      </Autocomplete.Root>
      <p role="status" className="px-4 py-3 text-muted empty:hidden">
        {error?.message ??
          (groups.length === 0 &&
            (searching ? "Searching…" : "No command, node, canvas or memory matches."))}
      </p>
    </dialog>
  );
}
