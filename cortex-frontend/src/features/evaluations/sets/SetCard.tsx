import { useMutation, useQuery } from "@tanstack/react-query";
import { Ellipsis, Pencil, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { withProvider } from "@/features/provider/withProvider";
import { managesCanvas } from "@/features/workspaces/roles";
import type { Canvas, SetEntry } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { evaluationPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { Menu, MenuItem } from "@/shared/ui/Menu";
import { NameDialog } from "@/shared/ui/NameDialog";
import { Refusal } from "@/shared/ui/Refusal";
import { Switch } from "@/shared/ui/Switch";
import { toastFailure } from "@/shared/ui/toasts";
import { useAction } from "@/shared/ui/useAction";
import { changeSet, deleteSet } from "../cases/changes";
import { setOf } from "../cases/queries";
import { startEvaluation } from "../results/queries";
import { SetCases } from "./SetCases";
import { VariantDialog } from "./VariantDialog";

export function SetCard({ canvas, set }: { canvas: Canvas; set: SetEntry }) {
  const [, navigate] = useLocation();
  const [open, setOpen] = useState<"variant" | "rename" | "delete">();
  const close = () => setOpen(undefined);
  const whole = useQuery(setOf(set));
  const manages = managesCanvas(canvas);
  const requiring = useMutation({
    mutationFn: (required: boolean) => changeSet(set, { required }),
    onError: toastFailure("The set wasn’t changed"),
  });
  const starting = useAction({ mutationFn: () => startEvaluation(canvas.id, { set_id: set.id }) });
  const run = () =>
    starting.mutate(undefined, { onSuccess: ({ id }) => navigate(evaluationPath(id)) });

  const actions = (
    <div className="flex flex-wrap items-center gap-2">
      <div className="mr-3">
        <Switch
          label="Required before Publish"
          disabled={!manages}
          checked={requiring.isPending ? requiring.variables : set.required}
          onChange={requiring.mutate}
        />
      </div>
      {manages && (
        <>
          <Button
            title="Run on an earlier revision, or with another model"
            disabled={set.size === 0}
            onClick={() => withProvider(() => setOpen("variant"))}
          >
            Run with…
          </Button>
          <Button
            variant={set.size > 0 ? "primary" : "secondary"}
            disabled={set.size === 0}
            busy={starting.isPending}
            onClick={() => withProvider(run)}
          >
            {!starting.isPending && <Play className="size-3 fill-current" />} Run cases
          </Button>
          <Menu
            label="Set actions"
            trigger={<Ellipsis />}
            align="end"
            width={180}
            className="-mr-2"
          >
            <MenuItem onClick={() => setOpen("rename")}>
              <Pencil className="text-muted" /> Rename
            </MenuItem>
            <MenuItem className="text-error" onClick={() => setOpen("delete")}>
              <Trash2 /> Delete
            </MenuItem>
          </Menu>
        </>
      )}
    </div>
  );

  return (
    <Card title={set.name} description={count(set.size, "case")} action={actions}>
      {starting.error && <Refusal lead="The cases didn’t start." error={starting.error} />}
      <Loaded what="The cases" query={whole}>
        {(loaded) => <SetCases canvas={canvas} set={loaded} />}
      </Loaded>
      {open === "variant" && <VariantDialog canvas={canvas} set={set} onClose={close} />}
      {open === "rename" && (
        <NameDialog
          selected
          title="Rename the set"
          description="Its past evaluations keep the name that it had."
          label="Name"
          action="Rename"
          name={set.name}
          save={(name) => changeSet(set, { name })}
          onClose={close}
        />
      )}
      {open === "delete" && (
        <FormDialog
          destructive
          title={`Delete “${set.name}”?`}
          description={`Its ${count(set.size, "case")} can’t be brought back. Its past evaluations stay.`}
          action="Delete set"
          submit={() => deleteSet(set)}
          onClose={close}
        />
      )}
    </Card>
  );
}
