import { useQuery } from "@tanstack/react-query";
import { Check, ChevronsUpDown, Download, History, LayoutList, Plus } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { Link } from "wouter";
import { renameCanvas } from "@/features/drawing/editing/edits";
import { flushCanvas } from "@/features/drawing/saving/autosave";
import { allCanvases } from "@/features/drawing/saving/queries";
import { useCanvas, useViewOnly } from "@/features/drawing/store/canvasStore";
import { useInWorkspace } from "@/features/workspaces/workspace";
import { CommandMenuItem } from "@/shared/commands/CommandButton";
import { useCommand } from "@/shared/commands/commands";
import { CANVASES_PATH, canvasPath } from "@/shared/navigation/paths";
import { Menu } from "@/shared/ui/Menu";
import { Notice } from "@/shared/ui/Notice";
import { Loading } from "@/shared/ui/Placeholders";
import { toastFailure } from "@/shared/ui/toasts";
import { exportCanvas } from "../actions/canvasActions";

const VersionHistory = lazy(() => import("./VersionHistory"));

export function CanvasTitle() {
  const id = useCanvas((canvas) => canvas.id);
  const name = useCanvas((canvas) => canvas.name);
  const viewOnly = useViewOnly();
  const [historyOpen, setHistoryOpen] = useState(false);

  useCommand("save", flushCanvas, !viewOnly);
  useCommand("history", () => setHistoryOpen(true));
  useCommand("exportCanvas", () => exportCanvas(id).catch(toastFailure("The export failed")));

  function commit(input: HTMLInputElement) {
    input.value = input.value.trim() || name;
    if (input.value !== name) renameCanvas(input.value);
  }

  return (
    <div className="flex min-w-0 items-center">
      <title>{`${name} · Cortex`}</title>
      <h1 className="sr-only">{name}</h1>
      <input
        key={name}
        aria-label="Canvas name"
        defaultValue={name}
        readOnly={viewOnly}
        maxLength={200}
        onBlur={(event) => commit(event.currentTarget)}
        onKeyDown={({ key, currentTarget }) => {
          if (key === "Escape") currentTarget.value = name;
          if (key === "Escape" || key === "Enter") currentTarget.blur();
        }}
        className="field-sizing-content h-8 max-w-72 min-w-16 truncate rounded-lg px-2 text-[14px] font-semibold -outline-offset-1 not-read-only:hover:bg-wash"
      />
      <Menu label="Switch canvas" trigger={<ChevronsUpDown />}>
        <Switcher />
      </Menu>
      <Suspense>{historyOpen && <VersionHistory onClose={() => setHistoryOpen(false)} />}</Suspense>
    </div>
  );
}

function Switcher() {
  const openId = useCanvas((canvas) => canvas.id);
  const openName = useCanvas((canvas) => canvas.name);
  const canvases = useQuery(allCanvases);
  const listed = useInWorkspace(canvases.data);

  return (
    <>
      {canvases.isPending && <Loading />}
      <nav aria-label="Canvases" className="max-h-[min(20rem,40vh)] overflow-y-auto">
        {listed?.map(({ id, name }) => (
          <Link key={id} href={canvasPath(id)} aria-current={id === openId} className="menu-item">
            <span className="flex-1 truncate">{id === openId ? openName : name}</span>
            {id === openId && <Check />}
          </Link>
        ))}
      </nav>
      {canvases.error && <Notice tone="error">{canvases.error.message}</Notice>}
      <hr className="-mx-1 my-1" />
      <Link href={CANVASES_PATH} className="menu-item">
        <LayoutList className="text-muted" /> All canvases
      </Link>
      <CommandMenuItem command="newCanvas" icon={Plus} />
      <hr className="-mx-1 my-1" />
      <CommandMenuItem command="history" icon={History} />
      <CommandMenuItem command="exportCanvas" icon={Download} />
    </>
  );
}
