/** Completing the `{{variables}}` of a prompt. */
import type { Flow } from "@/features/drawing/graph/flow";
import { KINDS, nameOf } from "@/features/drawing/graph/kinds";
import { ancestorsOf } from "@/features/drawing/graph/runOrder";

export interface Variable {
  /** What goes between the braces. */
  key: string;
  name: string;
}

const GIVEN: Variable[] = [
  { key: "input", name: "The run’s input" },
  { key: "subject", name: "The run’s subject" },
];

export function variablesFor({ nodes, edges }: Omit<Flow, "rest">, nodeId: string): Variable[] {
  const ancestors = ancestorsOf(edges, nodeId);
  const earlier = nodes
    .map((node) => node.data.spec)
    .filter(({ id, kind }) => ancestors.has(id) && KINDS[kind].sendsMessages);
  return [...GIVEN, ...earlier.map((node) => ({ key: node.id, name: nameOf(node) }))];
}

/** What has been typed of a variable that is still open at the caret. */
export const typedAt = (text: string, caret: number) =>
  /\{\{([^{}\n]{0,64})$/.exec(text.slice(0, caret))?.[1];

export function matchingVariables(variables: Variable[], typed: string): Variable[] {
  const wanted = typed.trim().toLowerCase();
  const fits = ({ key, name }: Variable) => `${key}\n${name}`.toLowerCase().includes(wanted);
  const begins = ({ key, name }: Variable) =>
    Number([key, name].some((word) => word.toLowerCase().startsWith(wanted)));
  return variables.filter(fits).sort((a, b) => begins(b) - begins(a));
}

/** The text with the variable at the caret finished, and where the caret then belongs. */
export function completeVariable(text: string, caret: number, key: string) {
  const start = caret - (typedAt(text, caret)?.length ?? 0);
  const before = `${text.slice(0, start)}${key}}}`;
  return { text: before + text.slice(caret).replace(/^[\w-]*\}\}/, ""), caret: before.length };
}

/** Variables that would reach the model as they are written. */
export function unknownVariables(text: string, variables: Variable[]): string[] {
  const used = new Set(text.match(/\{\{[\w-]{1,64}\}\}/g));
  return [...used].filter((written) => !variables.some(({ key }) => written === `{{${key}}}`));
}
