import { clsx } from "clsx";
import { LoaderCircle } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "wouter";

const VARIANTS = {
  primary: "bg-text px-3 text-card hover:bg-text/85",
  secondary: "border border-edge/45 bg-card px-3 text-text hover:bg-wash",
  quiet: "px-2 text-muted hover:bg-wash hover:text-text",
  danger: "px-2 text-error hover:bg-error/10",
  destructive: "bg-error px-3 text-card hover:bg-error/90",
  icon: "w-8 text-muted hover:bg-wash hover:text-text",
};

type Variant = keyof typeof VARIANTS;

export const buttonStyle = (variant: Variant) =>
  clsx(
    "inline-flex h-8 shrink-0 items-center justify-center gap-1.5 rounded-lg font-medium whitespace-nowrap transition-colors disabled:opacity-50",
    VARIANTS[variant],
  );

interface ButtonProps extends ComponentProps<"button"> {
  variant?: Variant;
  busy?: boolean;
  /** Each of several quick clicks counts, as in zooming. Otherwise a double click acts once. */
  repeatable?: boolean;
}

export function Button({
  variant = "secondary",
  busy,
  repeatable,
  onClick,
  className,
  children,
  ...props
}: ButtonProps) {
  return (
    <button
      type="button"
      // Not `disabled`, which would drop the keyboard focus.
      aria-disabled={busy || undefined}
      onClick={(event) => {
        // The second half of a double click may land on a button that has moved under the pointer.
        if (busy || (event.detail > 1 && !repeatable)) event.preventDefault();
        else onClick?.(event);
      }}
      className={clsx(buttonStyle(variant), busy && "opacity-50", className)}
      {...props}
    >
      {busy && <LoaderCircle className="animate-spin" />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { label: string }) {
  return <Button variant="icon" aria-label={label} title={label} {...props} />;
}

type ButtonLinkProps = Omit<ComponentProps<"a">, "ref"> & {
  href: string;
  replace?: boolean;
  variant?: Variant;
};

export function ButtonLink({ variant = "secondary", ...link }: ButtonLinkProps) {
  return <Link {...link} className={buttonStyle(variant)} />;
}
