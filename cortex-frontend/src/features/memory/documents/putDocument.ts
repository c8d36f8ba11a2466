import { refuseIfTooLarge } from "@/features/files/uploads";
import { ApiError, send } from "@/shared/api/client";
import { jsonLines } from "@/shared/api/jsonLines";
import { API_BASE_URL } from "@/shared/api/origins";
import type { DocumentReport } from "@/shared/api/types";
import { withParams } from "@/shared/navigation/address";

export interface DocumentFile {
  poolId: string;
  file: File;
  subject?: string;
}

/** Follow the reports that come back, and answer with the finished one. */
export async function putDocument(
  { poolId, file, subject }: DocumentFile,
  signal: AbortSignal,
  onProgress: (report: DocumentReport) => void,
): Promise<DocumentReport> {
  refuseIfTooLarge(file);
  const path = `${API_BASE_URL}/api/pools/${poolId}/documents/${encodeURIComponent(file.name)}`;
  const request = new Request(withParams(path, { subject, progress: "true" }), {
    method: "PUT",
    headers: { "Content-Type": "application/octet-stream" },
    body: file,
    signal,
  });
  for await (const report of jsonLines<DocumentReport>(await send(request))) {
    if (report.error) throw new Error(report.error.message);
    if (report.finished) return report;
    onProgress(report);
  }
  throw new ApiError(0, { message: "The connection broke." });
}
