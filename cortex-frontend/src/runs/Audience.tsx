import { Lock, Users } from "lucide-react";
import type { Execution } from "@/api/types";
import { useOrg } from "@/teams/queries";
import { Tag } from "@/ui/Tag";

/** Who can see a run. */
export function Audience({ run }: { run: Execution }) {
  const org = useOrg(run.org_id);
  return run.org_id ? (
    <Tag icon={Users} title="Every member sees this run">
      {org?.name ?? "Org"}
    </Tag>
  ) : (
    <Tag icon={Lock} title="Only you see this run">
      Private
    </Tag>
  );
}
