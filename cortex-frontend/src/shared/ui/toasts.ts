import { Toast as BaseToast } from "@base-ui/react/toast";
import { messageOf } from "@/shared/format/format";
import { remedyFor, type Remedy } from "@/shared/navigation/remedies";

export interface Toast {
  /** A toast replaces an earlier one with the same key, which is its title unless given. */
  key: string;
  tone: "memory" | "info" | "error";
  title: string;
  detail?: string;
  /** It takes more than a glance to read. */
  lasting?: boolean;
  undo?: () => void;
  remedy?: Remedy;
}

const LIFETIME_MS = { memory: 4_000, info: 4_000, error: 8_000 };
const LONG_LIFETIME_MS = 15_000;

export const toastManager = BaseToast.createToastManager<Toast>();

export function toast(content: Omit<Toast, "key"> & { key?: string }) {
  const data = { key: content.title, ...content };
  const timeout =
    data.lasting || data.undo || data.remedy ? LONG_LIFETIME_MS : LIFETIME_MS[data.tone];
  toastManager.add({ id: data.key, timeout, data });
}

/** A handler that reports an error under this title. */
export const toastFailure = (title: string) => (error: unknown) =>
  toast({ tone: "error", title, detail: messageOf(error), remedy: remedyFor(error) });
