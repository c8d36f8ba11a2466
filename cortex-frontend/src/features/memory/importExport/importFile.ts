import { send } from "@/shared/api/client";
import { jsonLines } from "@/shared/api/jsonLines";
import { API_BASE_URL } from "@/shared/api/origins";
import type { ImportPreview, ImportReport } from "@/shared/api/types";
import { withParams, type Params } from "@/shared/navigation/address";

export const MOST_MEGABYTES = 100;
const AGAIN = "The rows done so far are stored, and importing the file again adds only the rest.";

interface Upload {
  poolId: string;
  file: File;
  /** The subject, and answers to what the server asked about the file. */
  options: Params;
  signal: AbortSignal;
}

type OnProgress = (report: ImportReport) => void;

function sendFile(route: string, { poolId, file, options, signal }: Upload) {
  // Browsers report a refusal in mid-upload as a network failure, which would hide the cause.
  if (file.size > MOST_MEGABYTES * 2 ** 20) {
    throw new Error(`${file.name} is over ${MOST_MEGABYTES} MB. Split it into smaller files.`);
  }
  const query = { ...options, pool_id: poolId, name: file.name };
  return send(
    new Request(withParams(`${API_BASE_URL}/api/memory/import/${route}`, query), {
      method: "POST",
      headers: { "Content-Type": "application/octet-stream" },
      body: file,
      signal,
    }),
  );
}

export const previewFile = async (upload: Upload): Promise<ImportPreview> =>
  (await sendFile("preview", upload)).json();

/** Follow the reports that come back, and answer with the finished one. */
export async function importFile(upload: Upload, onProgress: OnProgress): Promise<ImportReport> {
  const options = { ...upload.options, progress: "true" };
  return followReports(await sendFile("file", { ...upload, options }), onProgress);
}

export async function followReports(response: Response, onProgress: OnProgress) {
  for await (const report of jsonLines<ImportReport>(response)) {
    if (report.error) throw new Error(`${report.error.message} ${AGAIN}`);
    if (report.finished) return report;
    onProgress(report);
  }
  throw new Error(`The connection broke. ${AGAIN}`);
}
