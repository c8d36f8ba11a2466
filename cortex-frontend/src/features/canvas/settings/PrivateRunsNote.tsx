import { useCanvas } from "@/features/drawing/store/canvasStore";
import { useOrg } from "@/features/workspaces/queries";
import { Notice } from "@/shared/ui/Notice";

interface Placed {
  id: string;
  name: string;
  org_id: string | null;
}

/** A picker's options: those of the open canvas's workspace, then the rest. */
export function OptionsByWorkspace({ things }: { things: Placed[] }) {
  const home = useCanvas((canvas) => canvas.orgId);
  const optionsOf = (some: Placed[]) =>
    some.map(({ id, name }) => (
      <option key={id} value={id}>
        {name}
      </option>
    ));
  const outside = things.filter(({ org_id }) => org_id !== home);
  return (
    <>
      {optionsOf(things.filter(({ org_id }) => org_id === home))}
      {outside.length > 0 && (
        <optgroup label={home ? "Outside this org (makes runs private)" : "In your orgs"}>
          {optionsOf(outside)}
        </optgroup>
      )}
    </>
  );
}

/** Warns that a pool or sub-pipeline from another workspace makes the canvas's runs private. */
export function PrivateRunsNote({ chosen }: { chosen?: Placed }) {
  const home = useCanvas((canvas) => canvas.orgId);
  const org = useOrg(home ?? chosen?.org_id ?? null);
  if (!chosen || chosen.org_id === home) return null;
  const name = org?.name ?? "the org";
  return (
    <Notice className="text-sm">
      {home
        ? `This is outside ${name}, so runs become private, and only those who can edit it can start one.`
        : `This belongs to ${name}, and runs here are private.`}{" "}
      What they learn for the org waits until their starter accepts it.
    </Notice>
  );
}
