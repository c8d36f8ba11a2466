import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useLocation } from "wouter";
import { ChoiceFields } from "@/features/provider/ModelPicker";
import { DEFAULT } from "@/features/provider/queries";
import { api, BY_CURSOR, LARGEST_PAGE, unwrap } from "@/shared/api/client";
import type { Canvas, ModelChoice, SetEntry } from "@/shared/api/types";
import { formatMoment } from "@/shared/format/format";
import { evaluationPath } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Select } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { Switch } from "@/shared/ui/Switch";
import { startEvaluation } from "../results/queries";

interface VariantDialogProps {
  canvas: Canvas;
  set: SetEntry;
  onClose: () => void;
}

/** Runs a set on an earlier revision, or with another model. */
export function VariantDialog({ canvas, set, onClose }: VariantDialogProps) {
  const [, navigate] = useLocation();
  const [revision, setRevision] = useState("");
  const [choice, setChoice] = useState<ModelChoice>();
  const versions = useInfiniteQuery({
    queryKey: ["versions", canvas.id, "to evaluate"],
    gcTime: 0,
    queryFn({ pageParam: cursor }) {
      const params = { path: { canvas_id: canvas.id }, query: { cursor, limit: LARGEST_PAGE } };
      return unwrap(api.GET("/api/canvases/{canvas_id}/versions", { params }));
    },
    ...BY_CURSOR,
  });
  const earlier = versions.data?.pages
    .flatMap(({ items }) => items)
    .filter((version) => version.revision < canvas.revision);

  async function start() {
    const { id } = await startEvaluation(canvas.id, {
      set_id: set.id,
      revision: revision ? Number(revision) : undefined,
      ...(choice && { provider: choice.provider ?? DEFAULT, model: choice.model }),
    });
    navigate(evaluationPath(id));
  }

  return (
    <FormDialog
      title={`Run “${set.name}” with…`}
      description="The canvas stays as it is. Afterwards, compare the results with another evaluation’s."
      action="Run"
      submit={start}
      onClose={onClose}
    >
      <Select
        label="Revision"
        error={versions.error?.message}
        value={revision}
        onChange={({ target }) => setRevision(target.value)}
      >
        <option value="">As it is now (revision {canvas.revision})</option>
        {earlier?.map(({ revision, saved_at }) => (
          <option key={revision} value={revision}>
            Revision {revision}, {formatMoment(saved_at)}
          </option>
        ))}
      </Select>
      {versions.hasNextPage && (
        <Button variant="quiet" busy={versions.isFetching} onClick={() => versions.fetchNextPage()}>
          List older revisions too
        </Button>
      )}
      <Switch
        label="Use another model"
        hint="Every node asks it in place of its own. The judge stays the same."
        checked={choice !== undefined}
        onChange={(on) => setChoice(on ? {} : undefined)}
      />
      {choice && (
        <ChoiceFields
          orgId={canvas.org_id}
          labels={["Provider", "Model"]}
          value={choice}
          onChange={(change) => setChoice({ ...choice, ...change })}
        />
      )}
    </FormDialog>
  );
}
