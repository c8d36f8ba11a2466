import { create } from "zustand";

export interface Toast {
  /** A toast replaces an earlier one with the same key, which is its title unless given. */
  key: string;
  tone: "memory" | "info" | "error";
  title: string;
  detail?: string;
  /** It takes more than a glance to read. */
  lasting?: boolean;
  undo?: () => void;
}

const MAX_SHOWN = 3;
const LIFETIME_MS = { memory: 4_000, info: 4_000, error: 8_000 };
const LONG_LIFETIME_MS = 15_000;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function toast(content: Omit<Toast, "key"> & { key?: string }) {
  const added = { key: content.title, ...content };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ key }) => key !== added.key), added].slice(-MAX_SHOWN),
  }));
  const long = added.lasting || added.undo;
  setTimeout(() => dismissToast(added), long ? LONG_LIFETIME_MS : LIFETIME_MS[added.tone]);
}

export function dismissToast(dismissed: Toast) {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown !== dismissed) }));
}

/** A handler that reports an error under this title. */
export const toastFailure = (title: string) => (error: Error) =>
  toast({ tone: "error", title, detail: error.message });
