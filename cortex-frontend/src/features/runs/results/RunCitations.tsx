import { useQuery } from "@tanstack/react-query";
import { Citations } from "@/features/memory/passages/Citations";
import { useErasures } from "@/features/memory/pools/erasures";
import { citationsOf } from "../state/queries";

interface RunCitationsProps {
  runId: string;
  ended: boolean;
  className?: string;
}

/** The sources of a run's answer, which neither its events nor a list of runs give. */
export function RunCitations({ runId, ended, className }: RunCitationsProps) {
  const { data = [] } = useQuery(citationsOf(runId, ended, useErasures()));
  return <Citations passages={data} className={className} />;
}
