// @vitest-environment jsdom
import { expect, test, vi } from "vitest";
import { memory, serve } from "@/shared/testing/fixtures";
import { toastManager } from "@/shared/ui/toasts";
import { retire } from "./actions";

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
