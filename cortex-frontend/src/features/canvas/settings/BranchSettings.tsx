import { configure, replaceBranch } from "@/features/drawing/editing/edits";
import { casesOf, ELSE } from "@/features/drawing/graph/cases";
import type { Case, NodeOf } from "@/shared/api/types";
import { DraftField } from "@/shared/ui/DraftFields";
import { Section } from "@/shared/ui/SidePanel";
import { ConditionFields, NEW_CONDITION, useFieldsReaching } from "./ConditionFields";
import { NodeModel } from "./NodeModel";
import { numberedName, RowList } from "./RowList";

const MOST_CASES = 100;

export function BranchSettings({ spec }: { spec: NodeOf<"branch"> }) {
  const fields = useFieldsReaching(spec.id);
  const cases = casesOf(spec);
  const labels = cases.map(({ label = "" }) => label);
  const takenBeside = (index: number) => labels.filter((_, at) => at !== index);

  /** Put another case in this one's place, or none, and let its edges follow. */
  function replace(index: number, next?: Case) {
    const changed = cases.flatMap((old, at) => (at === index ? (next ?? []) : old));
    const from = labels[index] ?? "";
    // An imported branch can have two cases with one label. The edges then stay with the other.
    const moves = from !== next?.label && ![ELSE, ...takenBeside(index)].includes(from);
    if (moves)
      replaceBranch({ ...spec, config: { ...spec.config, cases: changed } }, from, next?.label);
    else configure(spec, { cases: changed });
  }

  // Edges refer to cases by label, so a duplicate must not be saved even for one keystroke.
  function faultInLabel(label: string, index: number) {
    if (!label) return "Give it a label.";
    if (label === ELSE) return `“${ELSE}” stands for no match.`;
    return takenBeside(index).includes(label) ? "Another case has this label." : undefined;
  }

  return (
    <Section title="Cases">
      <p className="-mt-2 text-sm text-muted">
        The text goes on by the first case that matches, or by “{ELSE}”.
      </p>
      <RowList
        noun="case"
        rows={cases}
        most={MOST_CASES}
        onAdd={() =>
          configure(spec, {
            cases: [...cases, { label: numberedName("case ", labels), when: NEW_CONDITION }],
          })
        }
        onReorder={(reordered) => configure(spec, { cases: reordered })}
        onRemove={(index) => replace(index)}
      >
        {(row, index) => (
          <>
            <DraftField
              label="Label"
              maxLength={100}
              value={row.label ?? ""}
              faultIn={(label) => faultInLabel(label, index)}
              onChange={(label) => replace(index, { ...row, label })}
            />
            <ConditionFields
              condition={row.when}
              fields={fields}
              onChange={(when) => replace(index, { ...row, when })}
            />
          </>
        )}
      </RowList>
      {cases.some(({ when }) => when.op === "model") && <NodeModel spec={spec} />}
    </Section>
  );
}
