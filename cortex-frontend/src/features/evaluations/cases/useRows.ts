import { useRef, useState } from "react";
import { flushSync } from "react-dom";

/** A list of small forms in `list`. Each keeps its key, and the focus follows adding and removing. */
export function useRows<Row>(rows: Row[], onChange: (rows: Row[]) => void) {
  const [keys, setKeys] = useState(() => rows.map((_, index) => index));
  const list = useRef<HTMLDivElement>(null);
  const addButton = useRef<HTMLButtonElement>(null);

  function add(row: Row) {
    flushSync(() => {
      setKeys([...keys, Math.max(-1, ...keys) + 1]);
      onChange([...rows, row]);
    });
    list.current?.lastElementChild?.querySelector<HTMLElement>("select, textarea")?.focus();
  }

  function remove(index: number) {
    addButton.current?.focus({ preventScroll: true });
    setKeys(keys.toSpliced(index, 1));
    onChange(rows.toSpliced(index, 1));
  }

  return { keys, list, addButton, add, remove };
}
