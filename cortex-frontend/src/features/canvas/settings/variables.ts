/** Completing the `{{variables}}` of a node's settings. */
import { createContext } from "react";
import type { Flow } from "@/features/drawing/graph/flow";
import { KINDS, nameOf } from "@/features/drawing/graph/kinds";
import { ancestorsOf } from "@/features/drawing/graph/runOrder";

const MOST_OFFERED = 50;

export interface Variable {
  /** What goes between the braces, such as "cls.category". */
  key: string;
  name: string;
  type?: string | null;
  /** Its value in the last run. */
  sample?: string | null;
}

/** A variable that the server knows from a schema or from the last run. */
type Known = Pick<Variable, "type" | "sample"> & { name: string };

/** Those of the node in the inspector. */
export const Variables = createContext<Variable[]>([]);

const GIVEN: Variable[] = [
  { key: "input", name: "Input" },
  { key: "subject", name: "Subject" },
];

/** What can be named follows from the drawing, at once. Its fields come from the server. */
export function variablesFor(
  { nodes, edges }: Omit<Flow, "rest">,
  nodeId: string,
  known: Known[] = [],
): Variable[] {
  const ancestors = ancestorsOf(edges, nodeId);
  const earlier = nodes
    .map((node) => node.data.spec)
    .filter(({ id, kind }) => ancestors.has(id) && KINDS[kind].sendsMessages)
    .map((node) => ({ key: node.id, name: nameOf(node) }));
  const variables = new Map<string, Variable>([...GIVEN, ...earlier].map((one) => [one.key, one]));
  for (const { name: key, type, sample } of known) {
    const [root = "", ...path] = key.split(".");
    const owner = variables.get(root);
    if (owner) variables.set(key, { key, name: [owner.name, ...path].join("."), type, sample });
  }
  return [...variables.values()];
}

/** What has been typed of a variable that is still open at the caret. */
export const typedAt = (text: string, caret: number) =>
  /\{\{([^{}\n]{0,200})$/.exec(text.slice(0, caret))?.[1];

/** By id or by name. Those that begin with what was typed come first, and a whole before its parts. */
export function matchingVariables(variables: Variable[], typed: string): Variable[] {
  const wanted = typed.trim().toLowerCase();
  const fits = ({ key, name }: Variable) => `${key}\n${name}`.toLowerCase().includes(wanted);
  const begins = ({ key, name }: Variable) =>
    Number([key, name].some((word) => word.toLowerCase().startsWith(wanted)));
  const depth = ({ key }: Variable) => key.split(".").length;
  return variables
    .filter(fits)
    .sort((a, b) => begins(b) - begins(a) || depth(a) - depth(b))
    .slice(0, MOST_OFFERED);
}

/** The text with the variable at the caret finished, and where the caret then belongs. */
export function completeVariable(text: string, caret: number, key: string) {
  const start = caret - (typedAt(text, caret)?.length ?? 0);
  const before = `${text.slice(0, start)}${key}}}`;
  return { text: before + text.slice(caret).replace(/^[\w.-]*\}\}/, ""), caret: before.length };
}

/** Variables that name nothing that this node can use. */
export function unknownVariables(text: string, variables: Variable[]): string[] {
  const unknown = [...text.matchAll(/\{\{([\w-]{1,64})(?:\.[\w-]+)*\}\}/g)].filter(
    ([, root]) => !variables.some(({ key }) => key === root),
  );
  return [...new Set(unknown.map(([written]) => written))];
}
