import { isRecord, parseStructure, plainText } from "@/shared/format/json";

/** A text for a card's few lines: a structured answer loses its braces and quotes. */
export function cardText(text: string): string {
  const structure = parseStructure(text);
  if (!isRecord(structure)) return text;
  const fields = Object.entries(structure).map(([name, value]) => `${name}: ${plainText(value)}`);
  return fields.join(" · ") || text;
}
