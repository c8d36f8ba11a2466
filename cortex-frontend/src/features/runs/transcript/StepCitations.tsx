import { useQuery } from "@tanstack/react-query";
import { Citations, citedAmong } from "@/features/memory/passages/Citations";
import type { Execution, Step } from "@/shared/api/types";
import { memoryOf } from "../state/queries";

/** A step may rest on a passage that only an earlier one was given. */
export function StepCitations({ step, run }: { step: Step; run: Execution }) {
  const report = useQuery(memoryOf(run.id, run.summary !== null)).data;
  const read = report?.read.flatMap(({ passages }) => passages) ?? [];
  const given = [...run.citations, ...read, ...step.passages];
  return <Citations passages={citedAmong(given, step.cited)} />;
}
