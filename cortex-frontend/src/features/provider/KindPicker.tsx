import { Cloud, Laptop, Server } from "lucide-react";
import type { LocalModelStatus } from "@/shared/api/types";
import { formatBytes } from "@/shared/format/format";
import type { ProviderDraft } from "./draft";
import { PROVIDER_NAMES } from "./status";

interface KindPickerProps {
  value: ProviderDraft["kind"];
  local: LocalModelStatus;
  onChange: (kind: ProviderDraft["kind"]) => void;
}

export function KindPicker({ value, local, onChange }: KindPickerProps) {
  const size = local.download_bytes ? `${formatBytes(local.download_bytes)}.` : "No key.";
  const options = [
    { kind: "groq", Icon: Cloud, summary: "Hosted and fast. Needs a key." },
    { kind: "compatible", Icon: Server, summary: "Ollama, vLLM or OpenAI." },
    { kind: "local", Icon: Laptop, summary: `Small and slow. ${size}` },
  ] as const;

  return (
    <div role="radiogroup" aria-label="Provider" className="grid gap-2 sm:grid-cols-3">
      {options.map(({ kind, Icon, summary }) => (
        <label
          key={kind}
          className="grid cursor-pointer content-start rounded-xl border border-edge/45 p-3 hover:bg-wash has-checked:border-text has-checked:ring-[0.5px] has-checked:ring-text"
        >
          <span className="mb-2 flex items-center justify-between">
            <Icon className="size-5" />
            <input
              type="radio"
              name="kind"
              checked={kind === value}
              onChange={() => onChange(kind)}
              className="size-3.5 accent-text"
            />
          </span>
          <span className="font-semibold">{PROVIDER_NAMES[kind]}</span>{" "}
          <span className="text-sm text-muted">{summary}</span>
        </label>
      ))}
    </div>
  );
}
