import { keyNames } from "./commands";

export function Keys({ keys }: { keys: string }) {
  return (
    <span className="flex shrink-0 gap-1">
      {keyNames(keys).map((key) => (
        <kbd
          key={key}
          className="min-w-5 rounded-md border bg-card px-1 py-px text-center font-sans text-xs text-muted"
        >
          {key}
        </kbd>
      ))}
    </span>
  );
}
