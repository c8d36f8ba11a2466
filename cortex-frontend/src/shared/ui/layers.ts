/** What menus, suggestions and notifications have in common. */
import { useLayoutEffect, type RefObject } from "react";
import { create } from "zustand";

const LAYER = "dialog[open], [data-layer]";

/** Spread on a positioner. It flips and shifts its popup to keep that inside the window. */
export const IN_WINDOW = {
  "data-layer": "",
  positionMethod: "fixed",
  collisionPadding: 8,
  sideOffset: 6,
  className: "nokey z-50",
} as const;

export const POPUP_STYLE =
  "floating max-h-(--available-height) max-w-(--available-width) animate-appear overflow-y-auto outline-none";

export const isInLayer = (element: Element) => element.closest(LAYER) !== null;

export const isLayerOpen = () => document.querySelector(LAYER) !== null;

const useModals = create<{ open: HTMLDialogElement[] }>(() => ({ open: [] }));

/** Where a layer is drawn. Outside the topmost modal, it would be covered and out of reach. */
export const useLayerHost = () => useModals(({ open }) => open.at(-1));

/** Show a dialog as a modal for as long as the caller is mounted. */
export function useModal(ref: RefObject<HTMLDialogElement | null>) {
  useLayoutEffect(() => {
    const dialog = ref.current;
    if (!dialog) return;
    dialog.showModal();
    useModals.setState(({ open }) => ({ open: [...open, dialog] }));
    return () => {
      // Closing before removal hands focus back to whatever opened it.
      dialog.close();
      useModals.setState(({ open }) => ({ open: open.filter((other) => other !== dialog) }));
    };
  }, [ref]);
}
