import { useMutation, useQuery } from "@tanstack/react-query";
import { Check, ChevronsUpDown, Plus } from "lucide-react";
import { Link, useLocation } from "wouter";
import { Menu } from "@/ui/Menu";
import { Notice } from "@/ui/Notice";
import { Loading } from "@/ui/Placeholders";
import { useCanvas } from "./canvasStore";
import { renameCanvas } from "./editing";
import { allCanvases, canvasPath, createCanvas } from "./requests";

export function CanvasTitle() {
  const name = useCanvas((canvas) => canvas.name);

  function commit(input: HTMLInputElement) {
    input.value = input.value.trim() || name;
    if (input.value !== name) renameCanvas(input.value);
  }

  return (
    <div className="flex min-w-0 items-center">
      <title>{`${name} · Cortex`}</title>
      <h1 className="sr-only">{name}</h1>
      <input
        aria-label="Canvas name"
        defaultValue={name}
        maxLength={200}
        onBlur={(event) => commit(event.currentTarget)}
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Escape") currentTarget.value = name;
          if (key === "Escape" || key === "Enter") currentTarget.blur();
        }}
        className="field-sizing-content h-8 max-w-72 min-w-16 truncate rounded-lg px-2 text-[14px] font-semibold -outline-offset-1 hover:bg-wash"
      />
      <Menu label="Switch canvas" trigger={<ChevronsUpDown />}>
        <Switcher />
      </Menu>
    </div>
  );
}

function Switcher() {
  const openId = useCanvas((canvas) => canvas.id);
  const openName = useCanvas((canvas) => canvas.name);
  const [, navigate] = useLocation();
  const canvases = useQuery(allCanvases);
  const create = useMutation({
    mutationFn: createCanvas,
    onSuccess: ({ id }) => navigate(canvasPath(id)),
  });
  const error = create.error ?? canvases.error;

  return (
    <>
      {canvases.isPending && <Loading />}
      <nav aria-label="Canvases" className="max-h-80 overflow-y-auto">
        {canvases.data?.map(({ id, name }) => (
          <Link key={id} href={canvasPath(id)} aria-current={id === openId} className="menu-item">
            <span className="flex-1 truncate">{id === openId ? openName : name}</span>
            {id === openId && <Check />}
          </Link>
        ))}
      </nav>
      {error && <Notice tone="error">{error.message}</Notice>}
      <hr className="-mx-1 my-1" />
      <button className="menu-item" disabled={create.isPending} onClick={() => create.mutate()}>
        <Plus className="text-muted" /> New canvas
      </button>
    </>
  );
}
