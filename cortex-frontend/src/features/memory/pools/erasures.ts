import { create } from "zustand";

/** Counts this tab's erasures, so that a store which may quote erased text can drop it. */
export const useErasures = create(() => 0);
