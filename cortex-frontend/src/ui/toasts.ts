import { create } from "zustand";

interface Toast {
  /** A toast replaces an earlier one with the same key, which is its title unless given. */
  key: string;
  tone: "memory" | "error";
  title: string;
  detail?: string;
}

const MAX_SHOWN = 3;
const LIFETIME_MS = { memory: 4_000, error: 8_000 };

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function toast(content: Omit<Toast, "key"> & { key?: string }) {
  const added = { key: content.title, ...content };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ key }) => key !== added.key), added].slice(-MAX_SHOWN),
  }));
  setTimeout(() => dismissToast(added), LIFETIME_MS[added.tone]);
}

export function dismissToast(dismissed: Toast) {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown !== dismissed) }));
}
