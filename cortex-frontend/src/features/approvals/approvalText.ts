import type { Approval } from "@/shared/api/types";

export const isTextApproval = ({ kind }: Approval) => kind !== "tool" && kind !== "consent";

export function approvalText({ arguments: given }: Approval): string {
  return typeof given.text === "string" ? given.text : JSON.stringify(given);
}

export function describeApproval({ kind, status, edited, decided_by }: Approval): string {
  if (status === "pending") return "Waiting for your decision";
  if (status === "withdrawn") return "The run ended before anyone decided";
  if (status === "revised") return `Changed by ${decided_by}`;
  if (kind === "consent")
    return `${status === "approved" ? "Allowed" : "Refused"} by ${decided_by}`;
  if (kind === "tool")
    return `${status === "approved" ? "Confirmed" : "Cancelled"} by ${decided_by}`;
  const verb = status === "rejected" ? "Rejected" : edited ? "Edited and approved" : "Approved";
  return `${verb} by ${decided_by}`;
}
