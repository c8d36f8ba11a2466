import { send } from "@/api/client";
import { API_BASE_URL } from "@/api/origins";
import type { ImportReport } from "@/api/types";
import { withParams, type Params } from "@/shell/address";

const AGAIN = "The rows done so far are stored, and importing the file again adds only the rest.";

interface Upload {
  poolId: string;
  file: File;
  /** The subject, and answers to what the server asked about the file. */
  options: Params;
  signal: AbortSignal;
  onProgress: (report: ImportReport) => void;
}

/** Send a file as it is, follow the reports that come back, and answer with the finished one. */
export async function importFile({
  poolId,
  file,
  options,
  signal,
  onProgress,
}: Upload): Promise<ImportReport> {
  const query = { ...options, pool_id: poolId, name: file.name, progress: "true" };
  const response = await send(
    new Request(withParams(`${API_BASE_URL}/api/memory/import/file`, query), {
      method: "POST",
      headers: { "Content-Type": "application/octet-stream" },
      body: file,
      signal,
    }),
  );
  return followReports(response, onProgress);
}

export async function followReports(response: Response, onProgress: Upload["onProgress"]) {
  for await (const line of linesOf(response)) {
    const report: ImportReport = JSON.parse(line);
    if (report.error) throw new Error(`${report.error.message} ${AGAIN}`);
    if (report.finished) return report;
    onProgress(report);
  }
  throw new Error(`The connection broke. ${AGAIN}`);
}

/** Whole lines only. A broken connection ends them. */
async function* linesOf({ body }: Response) {
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    yield* lines;
  }
}
