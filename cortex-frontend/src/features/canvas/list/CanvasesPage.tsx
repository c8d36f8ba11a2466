import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus, Search, Upload, Users } from "lucide-react";
import { useRef } from "react";
import { useLocation } from "wouter";
import { allCanvases } from "@/features/drawing/saving/queries";
import { useMayCreate, useOrg } from "@/features/workspaces/queries";
import { useInWorkspace, useOrgId } from "@/features/workspaces/workspace";
import { perform } from "@/shared/commands/commands";
import { useAddress } from "@/shared/navigation/address";
import { canvasPath, orgPath } from "@/shared/navigation/paths";
import { Button, ButtonLink } from "@/shared/ui/Button";
import { Notice } from "@/shared/ui/Notice";
import { EmptyState, Failure, Loading } from "@/shared/ui/Placeholders";
import { importCanvas } from "../actions/canvasActions";
import { CanvasRow } from "./CanvasRow";
import Examples from "./Examples";

export default function CanvasesPage() {
  const [, navigate] = useLocation();
  const { params, change } = useAddress();
  const org = useOrg(useOrgId());
  const mayCreate = useMayCreate();
  const picker = useRef<HTMLInputElement>(null);
  const importing = useMutation({ mutationFn: importCanvas });
  const take = (file?: File) =>
    file &&
    mayCreate &&
    importing.mutate(file, { onSuccess: ({ id }) => navigate(canvasPath(id)) });

  return (
    <>
      <title>Canvases · Cortex</title>
      <main
        tabIndex={-1}
        onDragOver={(event) => event.dataTransfer.types.includes("Files") && event.preventDefault()}
        onDrop={(event) => {
          event.preventDefault();
          take(event.dataTransfer.files[0]);
        }}
        className="flex-1 overflow-y-auto outline-none"
      >
        <div className="mx-auto grid max-w-232 grid-cols-1 gap-4 px-6 py-8">
          <div className="flex flex-wrap items-center gap-2">
            <h1 className="text-2xl font-semibold tracking-tight">Canvases</h1>
            <div className="mr-auto">
              {org && (
                <ButtonLink variant="quiet" href={orgPath(org.id)}>
                  <Users /> Members
                </ButtonLink>
              )}
            </div>
            <div className="relative w-60">
              <Search className="pointer-events-none absolute top-2 left-2.5 text-muted" />
              <input
                type="search"
                aria-label="Search canvases"
                placeholder="Search by name"
                className="control h-8 pl-8"
                value={params.q ?? ""}
                onChange={(event) => change({ q: event.target.value }, { replace: true })}
              />
            </div>
            <input
              ref={picker}
              type="file"
              hidden
              onChange={({ target }) => {
                take(target.files?.[0]);
                target.value = ""; // So that the same file, once mended, can be chosen again.
              }}
            />
            {mayCreate && (
              <>
                <Button
                  busy={importing.isPending}
                  title="Choose an exported canvas, or drop one on this page"
                  onClick={() => picker.current?.click()}
                >
                  {!importing.isPending && <Upload className="size-3.5" />} Import
                </Button>
                <Button variant="primary" onClick={() => perform("newCanvas")}>
                  <Plus /> New canvas
                </Button>
              </>
            )}
          </div>
          {importing.error && (
            <Notice tone="error">
              <b className="font-semibold">{importing.variables.name} wasn’t imported.</b>{" "}
              {importing.error.message}
            </Notice>
          )}
          <div className="rounded-xl border bg-card shadow-card">
            <List search={params.q ?? ""} onClear={() => change({ q: null })} />
          </div>
          {mayCreate && (
            <>
              <div className="mt-4">
                <h2 className="text-lg font-semibold">Start from an example</h2>
                <p className="text-muted">Each opens as a new canvas, ready to run.</p>
              </div>
              <Examples />
            </>
          )}
        </div>
      </main>
    </>
  );
}

function List({ search, onClear }: { search: string; onClear: () => void }) {
  const { data, error, refetch } = useQuery(allCanvases);
  const canvases = useInWorkspace(data);
  const mayCreate = useMayCreate();
  if (error) return <Failure title="Your canvases didn’t load" error={error} retry={refetch} />;
  if (!canvases) return <Loading />;
  if (canvases.length === 0) {
    return (
      <EmptyState title="No canvases yet">
        {mayCreate
          ? "Make a new one, or open an example below."
          : "Those that this org’s editors make will appear here."}
      </EmptyState>
    );
  }

  const found = canvases
    .filter(({ name }) => name.toLowerCase().includes(search.trim().toLowerCase()))
    .sort((a, b) => Date.parse(b.updated_at) - Date.parse(a.updated_at));
  if (found.length === 0) {
    return (
      <EmptyState title="No match" action={<Button onClick={onClear}>Clear search</Button>}>
        None of your canvases has “{search.trim()}” in its name.
      </EmptyState>
    );
  }
  return (
    <ul aria-label="Your canvases" className="divide-y">
      {found.map((canvas) => (
        <CanvasRow key={canvas.id} canvas={canvas} />
      ))}
    </ul>
  );
}
