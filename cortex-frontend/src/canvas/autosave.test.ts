import { beforeEach, expect, test, vi } from "vitest";
import { serve, showGraph, SUPPORT } from "@/testing/fixtures";
import { flushCanvas, overwriteOtherVersion } from "./autosave";
import { isUnsaved, useCanvas } from "./canvasStore";
import { changeNodes, renameCanvas, select } from "./editing";

const saved = (revision: number) => Response.json({ revision });
const settled = () => vi.waitFor(() => expect(isUnsaved(useCanvas.getState())).toBe(false));

beforeEach(async () => {
  await showGraph(SUPPORT);
  vi.useFakeTimers();
});

test("looking at a canvas never saves it", async () => {
  const sent = serve(() => saved(5));
  select("triage");
  changeNodes([{ type: "dimensions", id: "triage", dimensions: { width: 250, height: 140 } }]);
  expect(await flushCanvas()).toBe(true);
  await vi.runAllTimersAsync();
  expect(sent).toEqual([]);
});

test("a burst of edits is one save", async () => {
  const sent = serve(() => saved(5));
  renameCanvas("Bill");
  renameCanvas("Billing");
  await vi.runAllTimersAsync();
  await settled();
  expect(sent).toMatchObject([{ name: "Billing", revision: 4 }]);
});

test("an edit made during a save follows it, on the new revision", async () => {
  const sent = serve(() => saved(4 + sent.length));
  renameCanvas("First");
  const first = flushCanvas();
  renameCanvas("Second");
  expect(await Promise.all([first, flushCanvas()])).toEqual([true, true]);
  expect(sent).toMatchObject([
    { name: "First", revision: 4 },
    { name: "Second", revision: 5 },
  ]);
});

test("a save that fails keeps the change and is tried again", async () => {
  serve(() => Promise.reject(new TypeError("Failed to fetch")));
  renameCanvas("Billing");
  expect(await flushCanvas()).toBe(false);
  expect(useCanvas.getState().saveError?.message).toMatch(/can’t be reached/);

  serve(() => saved(5));
  await vi.runAllTimersAsync();
  await settled();
  expect(useCanvas.getState()).toMatchObject({ name: "Billing", revision: 5, saveError: null });
});

test("a stale save waits for the user, who may overwrite", async () => {
  const refused = serve(() => Response.json({ code: "stale_canvas" }, { status: 409 }));
  renameCanvas("Mine");
  expect(await flushCanvas()).toBe(false);
  await vi.runAllTimersAsync();
  expect(refused).toHaveLength(1);

  const sent = serve(({ method }) => saved(method === "GET" ? 9 : 10));
  await overwriteOtherVersion();
  expect(sent).toMatchObject([{ name: "Mine", revision: 9 }]);
});
