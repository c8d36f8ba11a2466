import type { Approval } from "@/api/types";

export function textOf({ arguments: given }: Approval): string {
  return typeof given.text === "string" ? given.text : JSON.stringify(given);
}

export function describeStatus({ status, edited, decided_by }: Approval): string {
  if (status === "pending") return "Waiting for your decision";
  if (status === "withdrawn") return "The run ended before anyone decided";
  const verb = status === "rejected" ? "Rejected" : edited ? "Edited and approved" : "Approved";
  return `${verb} by ${decided_by}`;
}
