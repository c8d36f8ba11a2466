/** The server enforces roles. These only decide which controls are worth showing. */
import type { CanvasEntry, Role } from "@/shared/api/types";

export const ROLES: Record<Role, { label: string; can: string }> = {
  viewer: { label: "Viewer", can: "see canvases, runs and memories" },
  editor: { label: "Editor", can: "also change and run them" },
  admin: { label: "Admin", can: "also manage members" },
  owner: { label: "Owner", can: "also hand over or delete the org" },
};

const RANKED = Object.keys(ROLES) as Role[];

export type WithRole = { role: Role } | undefined;

export const hasRole = (thing: WithRole, role: Role) =>
  thing !== undefined && RANKED.indexOf(thing.role) >= RANKED.indexOf(role);

export const mayEdit = (thing: WithRole) => hasRole(thing, "editor");

/** Not the opposite of `mayEdit`: while a role is unknown, neither holds. */
export const isViewer = (thing: WithRole) => thing?.role === "viewer";

export const rolesUpTo = (role: Role) => RANKED.slice(0, RANKED.indexOf(role) + 1);

export const asRole = (role: Role) => `as ${role === "viewer" ? "a" : "an"} ${role}`;

/** Someone whom a personal canvas is shared with may draw on it, and still not publish it. */
export const managesCanvas = (canvas: Pick<CanvasEntry, "org_id" | "role">) =>
  canvas.org_id ? mayEdit(canvas) : canvas.role === "owner";

export const isSharedWithMe = ({ org_id, role }: Pick<CanvasEntry, "org_id" | "role">) =>
  org_id === null && role !== "owner";
