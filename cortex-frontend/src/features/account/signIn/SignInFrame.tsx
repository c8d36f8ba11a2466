import type { ComponentProps, ReactNode } from "react";
import { Logo } from "@/shared/ui/Logo";
import { SignInPicture } from "./SignInPicture";

interface DoorwayProps {
  title: string;
  lead: ReactNode;
  children?: ReactNode;
}

/** The frame of the sign-in, invitation, setup and password reset pages. */
export function SignInFrame({ title, lead, children }: DoorwayProps) {
  return (
    <main className="grid flex-1 lg:grid-cols-[minmax(480px,2fr)_3fr]">
      <title>{`${title} · Cortex`}</title>
      <div className="flex flex-col bg-card p-8 lg:border-r">
        <p className="flex items-center gap-2 text-lg font-semibold">
          <Logo /> Cortex
        </p>
        <div className="m-auto grid w-full max-w-80 grid-cols-1 gap-6 py-8">
          <div>
            <h1 className="text-2xl font-semibold tracking-tight">{title}</h1>
            <p className="mt-1 text-muted">{lead}</p>
          </div>
          {children}
        </div>
      </div>
      <SignInPicture />
    </main>
  );
}

export function TextButton(props: ComponentProps<"button">) {
  return (
    <button
      type="button"
      className="justify-self-start font-medium text-text underline underline-offset-4"
      {...props}
    />
  );
}
