import { Lock, Users } from "lucide-react";
import { useOrg } from "@/features/workspaces/queries";
import type { Execution } from "@/shared/api/types";
import { Tag } from "@/shared/ui/Tag";

/** Who can see a run. */
export function RunVisibility({ run }: { run: Execution }) {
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
