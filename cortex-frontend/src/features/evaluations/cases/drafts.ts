/** A case while it is being typed. */
import type { CaseTurn, Check, EvaluationCase } from "@/shared/api/types";
import { CHECKS } from "./checks";

export const NEW_CHECK: Check = { op: "contains", value: "", field: null, match_case: false };

export const NEW_TURN: CaseTurn = {
  input: "",
  checks: [NEW_CHECK],
  new_conversation: false,
  attachment_ids: null,
};

export const NEW_CASE: EvaluationCase = {
  name: "",
  subject: null,
  memories: [],
  answers: {},
  turns: [NEW_TURN],
};

export const labelOf = ({ name, turns }: EvaluationCase) =>
  name || turns[0]?.input.trim() || "No input";

/** An output can be required to be empty, or not to be. */
const isFilled = ({ op, value }: Check) => value.trim() !== "" || op.endsWith("equals");

/** Without what was left blank. Throws what the person still has to put right. */
export function finished(draft: EvaluationCase): EvaluationCase {
  const turns = draft.turns.map((turn) => ({ ...turn, checks: turn.checks.filter(isFilled) }));
  const checks = turns.flatMap((turn) => turn.checks);
  if (checks.length === 0) throw new Error("Say what is expected, or this case could never fail.");
  const odd = checks.find(({ op, value }) => CHECKS[op].on === "number" && !/\d/.test(value));
  if (odd) throw new Error(`“${CHECKS[odd.op].words}” needs a number.`);
  return {
    ...draft,
    name: draft.name.trim(),
    subject: draft.subject?.trim() || null,
    memories: draft.memories.map((memory) => memory.trim()).filter(Boolean),
    turns,
  };
}
