import { useQuery } from "@tanstack/react-query";
import { api, unwrap } from "@/shared/api/client";
import type { Approval, ListedApproval } from "@/shared/api/types";
import { Failures } from "@/shared/ui/FailedSteps";

/** What is put up for approval may lack the work of a step that failed before it. */
export function EarlierFailures({ approval }: { approval: Approval | ListedApproval }) {
  const listed = "failures" in approval ? approval : undefined;
  const params = { path: { approval_id: approval.id } };
  const { data } = useQuery({
    queryKey: ["approval", approval.id],
    queryFn: () => unwrap(api.GET("/api/approvals/{approval_id}", { params })),
    enabled: !listed,
  });
  return <Failures failures={(listed ?? data)?.failures} />;
}
