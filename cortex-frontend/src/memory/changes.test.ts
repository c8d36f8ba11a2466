// @vitest-environment jsdom
import { expect, test, vi } from "vitest";
import { memory, serve } from "@/testing/fixtures";
import { toastManager } from "@/ui/toasts";
import { retire } from "./changes";

test("undoing a retirement brings back only what it retired", async () => {
  const bodies = serve(() => Response.json({ memories: [] }));
  const shown = vi.spyOn(toastManager, "add");
  await retire([
    { ...memory("current"), status: "active" },
    { ...memory("old"), status: "superseded" },
  ]);

  shown.mock.lastCall?.[0].data?.undo?.();

  await vi.waitFor(() =>
    expect(bodies).toEqual([
      { ids: ["current"], action: "retire" },
      { ids: ["current"], action: "restore" },
    ]),
  );
});
