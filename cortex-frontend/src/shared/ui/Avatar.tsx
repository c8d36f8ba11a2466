import { clsx } from "clsx";

/** The initial is drawn by CSS, so that it is not read or copied as text. */
export function Avatar({
  name,
  org,
  className,
}: {
  name: string;
  org?: boolean;
  className?: string;
}) {
  const [initial] = name;
  return (
    <span
      data-initial={initial}
      className={clsx(
        "grid shrink-0 place-items-center font-semibold uppercase before:content-[attr(data-initial)]",
        org
          ? "size-5 rounded-md bg-text text-xs text-card"
          : "size-7 rounded-full border bg-wash text-sm text-text",
        className,
      )}
    />
  );
}
