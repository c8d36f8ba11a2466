import { CopyButton } from "./CopyButton";

/** A link or key, to be selected or copied. */
export function Copyable({ label, text }: { label: string; text: string }) {
  return (
    <div className="mt-1.5 flex items-center gap-1">
      <input
        readOnly
        aria-label={label}
        value={text}
        onFocus={({ target }) => target.select()}
        className="control font-mono text-sm"
      />
      <CopyButton text={text} />
    </div>
  );
}
