/** What a browser must download before it can show a page, by the real build. */
import { build, type Rolldown } from "vite";
import { beforeAll, expect, test, vi } from "vitest";

const DASHBOARD = /src\/dashboard\/|d3-force/;
const ASSISTANT = /src\/assistant\/(?!paths)/;
const LAYOUT = /src\/canvas\/layout|@dagrejs/;
const MARKDOWN = /react-markdown/;
const REACT_FLOW = /@xyflow\/react\/dist\/esm/;

let chunks: Rolldown.OutputChunk[];

beforeAll(async () => {
  vi.stubEnv("NODE_ENV", "production");
  const built = await build({ logLevel: "error", build: { write: false, minify: false } });
  vi.unstubAllEnvs();
  chunks = (built as Rolldown.RolldownOutput).output.filter((file) => file.type === "chunk");
}, 120_000);

/** The modules that arrive with the entry point and these source files. */
function loadedWith(...files: string[]): string[] {
  const holds = (file: string) =>
    chunks.find(({ moduleIds }) => moduleIds.some((id) => id.endsWith(`/src/${file}`)));
  const loaded = new Set(["main.tsx", ...files].map(holds));
  for (const chunk of loaded)
    for (const name of chunk?.imports ?? []) loaded.add(chunks.find((it) => it.fileName === name));
  expect(loaded).not.toContain(undefined);
  return [...loaded].flatMap((chunk) => chunk?.moduleIds ?? []);
}

test.each([
  ["auth/SignInPage.tsx", [DASHBOARD, ASSISTANT, LAYOUT, MARKDOWN, REACT_FLOW, /src\/canvas\//]],
  ["canvas/LatestCanvas.tsx", [DASHBOARD, ASSISTANT, LAYOUT, MARKDOWN]],
  ["canvas/CanvasPage.tsx", [DASHBOARD, ASSISTANT, LAYOUT, MARKDOWN]],
  ["assistant/AssistantPage.tsx", [DASHBOARD, LAYOUT, REACT_FLOW]],
  ["dashboard/DashboardPage.tsx", [ASSISTANT, LAYOUT, REACT_FLOW]],
  ["runs/RunPage.tsx", [ASSISTANT, LAYOUT, REACT_FLOW]],
])("%s loads nothing that can wait", (page, parts) => {
  const [loaded, all] = [loadedWith(page), chunks.flatMap(({ moduleIds }) => moduleIds)];

  for (const part of parts) {
    expect(all).toContainEqual(expect.stringMatching(part));
    expect(loaded.filter((id) => part.test(id))).toEqual([]);
  }
});
