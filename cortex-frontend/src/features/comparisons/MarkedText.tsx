import { useMemo } from "react";
import { indentJson } from "@/shared/format/json";
import { markUp } from "./marks";

export const MARKS = {
  differs: "rounded-xs bg-edge/22 text-text",
  evidence:
    "rounded-xs bg-memory/20 font-medium text-text underline decoration-memory decoration-2 underline-offset-3",
};

interface MarkedTextProps {
  text: string;
  other: string;
  evidence: string[];
}

const laidOut = (text: string) => indentJson(text) ?? text;

export function MarkedText({ text, other, evidence }: MarkedTextProps) {
  const pieces = useMemo(
    () => markUp(laidOut(text), laidOut(other), new Set(evidence)),
    [text, other, evidence],
  );
  return (
    <span className="whitespace-pre-wrap">
      {pieces.map(({ text, mark }, index) =>
        mark === "evidence" ? (
          <mark key={index} className={MARKS.evidence}>
            {text}
          </mark>
        ) : (
          <span key={index} className={mark && MARKS.differs}>
            {text}
          </span>
        ),
      )}
    </span>
  );
}
