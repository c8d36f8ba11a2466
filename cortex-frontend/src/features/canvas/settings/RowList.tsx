import { ArrowDown, ArrowUp, Plus, Trash2 } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { Button, IconButton } from "@/shared/ui/Button";

interface RowsProps<Row> {
  /** What one row is, such as "case". */
  noun: string;
  rows: Row[];
  most?: number;
  onAdd: () => void;
  onReorder: (rows: Row[]) => void;
  onRemove: (index: number) => void;
  children: (row: Row, index: number) => ReactNode;
}

/** A name like "case 3" that none of the `taken` has. */
export function numberedName(stem: string, taken: (string | undefined)[]): string {
  let number = taken.length + 1;
  while (taken.includes(`${stem}${number}`)) number += 1;
  return `${stem}${number}`;
}

/** An ordered list of small forms. The focus follows a row that is added or moved. */
export function RowList<Row>(props: RowsProps<Row>) {
  const { noun, rows, most = Infinity, onAdd, onReorder, onRemove, children } = props;
  const list = useRef<HTMLDivElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);
  const inRow = <Found extends HTMLElement>(index: number, selector: string) =>
    list.current?.children[index]?.querySelector<Found>(selector);

  function add() {
    flushSync(onAdd);
    const first = inRow<HTMLInputElement>(rows.length, "input");
    first?.focus();
    first?.select();
  }

  function move(from: number, step: number) {
    const [to, moved] = [from + step, [...rows]];
    if (to < 0 || to >= rows.length) return;
    moved.splice(to, 0, ...moved.splice(from, 1));
    flushSync(() => onReorder(moved));
    inRow(to, `[data-step="${step}"]`)?.focus();
  }

  return (
    <div ref={list} className="grid grid-cols-1 gap-2">
      {rows.map((row, index) => {
        const name = `${noun} ${index + 1}`;
        const mover = (step: number, way: string, icon: ReactNode) => (
          <IconButton
            label={`Move ${name} ${way}`}
            repeatable
            data-step={step}
            aria-disabled={!(index + step in rows)}
            onClick={() => move(index, step)}
            className="size-7! aria-disabled:opacity-40"
          >
            {icon}
          </IconButton>
        );
        return (
          <div
            key={index}
            role="group"
            aria-label={name}
            className="grid grid-cols-1 gap-2 rounded-xl border bg-canvas p-3 pt-1.5"
          >
            <div className="-mr-1.5 -mb-1 flex items-center [&_svg]:size-3.5">
              <span className="flex-1 text-sm text-muted capitalize">{name}</span>
              {mover(-1, "up", <ArrowUp />)}
              {mover(1, "down", <ArrowDown />)}
              <IconButton
                label={`Delete ${name}`}
                onClick={() => {
                  addButton.current?.focus({ preventScroll: true });
                  onRemove(index);
                }}
                className="size-7!"
              >
                <Trash2 />
              </IconButton>
            </div>
            {children(row, index)}
          </div>
        );
      })}
      <Button ref={addButton} disabled={rows.length >= most} onClick={add}>
        <Plus className="size-3.5" /> Add {noun}
      </Button>
    </div>
  );
}
