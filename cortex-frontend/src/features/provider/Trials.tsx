import { CircleCheck, CircleX } from "lucide-react";
import type { ProviderCheck } from "@/shared/api/types";
import { count } from "@/shared/format/format";
import { StatusLabel, type Status } from "@/shared/ui/StatusLabel";

const FEATURES: Record<ProviderCheck["trials"][number]["feature"], string> = {
  streaming: "Streaming",
  structured_output: "Structured output",
  tool_call: "Tool call",
  image: "Image",
};
const WORKS: Status = { word: "Works", icon: CircleCheck, tone: "success" };
const FAILS: Status = { word: "Doesn’t work", icon: CircleX, tone: "error" };

/** What a test found that a provider's models can do. */
export function Trials({ check: { trials, models, context_tokens } }: { check: ProviderCheck }) {
  return (
    <div role="status" aria-label="Test results" className="rounded-lg border bg-canvas px-3">
      <ul className="divide-y">
        {trials.map(({ feature, model, works, message }) => (
          <li key={`${feature} ${model}`} className="py-1.5">
            <div className="flex items-start justify-between gap-3">
              <p className="flex min-w-0 flex-wrap items-baseline gap-x-2">
                <span className="font-medium">{FEATURES[feature]}</span>{" "}
                <span className="text-sm text-muted">{model}</span>
              </p>{" "}
              <StatusLabel status={works ? WORKS : FAILS} />
            </div>
            {message && <p className="text-sm text-muted">{message}</p>}
          </li>
        ))}
      </ul>
      <p className="border-t py-2 text-sm text-muted">
        Context length: {count(context_tokens, "token")}.
        {models.length > 0 && ` It lists ${count(models.length, "model")}.`}
        {!trials.some(({ feature }) => feature === "image") &&
          " No image was tried, since no vision model is named."}
      </p>
    </div>
  );
}
