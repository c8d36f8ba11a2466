import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";
import type { Approval, ListedApproval } from "@/shared/api/types";
import { FailedSteps } from "@/shared/ui/FailedSteps";

/** Lists the steps that failed before an approval, whose work may be missing from it. */
export function EarlierFailures({ approval }: { approval: Approval | ListedApproval }) {
  const listed = "failures" in approval ? approval : undefined;
  const params = { path: { approval_id: approval.id } };
  const { data } = useQuery({
    queryKey: ["approval", approval.id],
    queryFn: () => unwrap(api.GET("/api/approvals/{approval_id}", { params })),
    enabled: !listed,
  });
  return <FailedSteps failures={(listed ?? data)?.failures} />;
}
