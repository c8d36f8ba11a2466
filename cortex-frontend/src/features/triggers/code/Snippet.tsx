import { CopyButton } from "@/shared/ui/CopyButton";

export function Snippet({ label, code }: { label: string; code: string }) {
  return (
    <figure aria-label={label} className="min-w-0 rounded-lg border bg-canvas">
      <figcaption className="flex items-center justify-between border-b py-0.5 pr-0.5 pl-3 text-sm font-medium text-muted">
        {label} <CopyButton text={code} />
      </figcaption>
      <pre className="p-3 font-mono text-sm whitespace-pre-wrap">
        <code>{code}</code>
      </pre>
    </figure>
  );
}
