import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { usePool } from "@/features/memory/pools/queries";
import { allOrgs } from "@/features/workspaces/queries";
import { mayEdit } from "@/features/workspaces/roles";
import type { CanvasEntry, Org } from "@/shared/api/types";
import { countHoldings } from "@/shared/format/format";
import { Dialog } from "@/shared/ui/Dialog";
import { Select } from "@/shared/ui/Fields";
import { Form } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { moveToOrg } from "../actions/canvasActions";

interface MoveDialogProps {
  canvas: Pick<CanvasEntry, "id" | "name">;
  onClose: () => void;
}

export function MoveDialog({ canvas, onClose }: MoveDialogProps) {
  const orgs = useQuery({ ...allOrgs, select: (all) => all.filter(mayEdit) });
  return (
    <Dialog
      narrow
      title={`Move “${canvas.name}” to an org`}
      description="Its shares end, and those people keep their own memories and runs on a copy. Its version history begins again. Earlier runs stay private. It can’t move back."
      onClose={onClose}
    >
      <Loaded what="Your orgs" query={orgs}>
        {(open) =>
          open[0] ? (
            <Choices canvas={canvas} orgs={open} first={open[0]} onClose={onClose} />
          ) : (
            <Notice>
              You aren’t an editor in any org yet. Make one with “New org” in the workspace menu, at
              the top left.
            </Notice>
          )
        }
      </Loaded>
    </Dialog>
  );
}

function Choices({ canvas, orgs, first, onClose }: MoveDialogProps & { orgs: Org[]; first: Org }) {
  const [orgId, setOrgId] = useState(first.id);
  // No default: one choice shares the memories, and the other erases them.
  const [along, setAlong] = useState<boolean>();
  const pool = usePool(canvas.id);
  const answers = [
    [true, "Take them along", "Every member can read them, and the org’s runs recall them."],
    [false, "Erase them", "The canvas starts with an empty pool. This can’t be undone."],
  ] as const;

  return (
    <Form
      action={along === false ? "Erase and move" : "Move"}
      destructive={along === false}
      incomplete={along === undefined}
      submit={() => moveToOrg(canvas.id, orgId, along === true)}
      onClose={onClose}
    >
      <Select label="Org" value={orgId} onChange={({ target }) => setOrgId(target.value)}>
        {orgs.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </Select>
      <fieldset className="mb-1 grid gap-2">
        <legend className="mb-1.5 font-medium">
          Its {pool && pool.memories + pool.documents > 0 ? countHoldings(pool) : "memories"}
        </legend>
        {answers.map(([value, label, hint]) => (
          <label
            key={label}
            className="flex cursor-pointer gap-3 rounded-lg border px-3 py-2 has-checked:border-text"
          >
            <input
              type="radio"
              name="memories"
              className="mt-0.75 size-3.5 accent-text"
              checked={along === value}
              onChange={() => setAlong(value)}
            />
            <span className="font-medium">
              {label} <span className="block text-sm font-normal text-muted">{hint}</span>
            </span>
          </label>
        ))}
      </fieldset>
    </Form>
  );
}
