/** What a browser must download before it can show a page, by the real build. */
import { build, type Rolldown } from "vite";
import { beforeAll, expect, test, vi } from "vitest";

const DASHBOARD =
  /src\/features\/memory\/(dashboard|graph|list|question|reader|subjects)\/|d3-force/;
const ASSISTANT = /src\/features\/assistant\//;
const CANVAS = /src\/features\/(canvas|drawing)\//;
const LAYOUT = /src\/features\/drawing\/graph\/layout|@dagrejs/;
const MARKDOWN = /react-markdown/;
const CODE_EDITOR = /@codemirror/;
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
  const loaded = new Set(["app/main.tsx", ...files].map(holds));
  for (const chunk of loaded)
    for (const name of chunk?.imports ?? []) loaded.add(chunks.find((it) => it.fileName === name));
  expect(loaded).not.toContain(undefined);
  return [...loaded].flatMap((chunk) => chunk?.moduleIds ?? []);
}

test.each([
  [
    "features/account/signIn/SignInPage.tsx",
    [DASHBOARD, ASSISTANT, LAYOUT, MARKDOWN, REACT_FLOW, CANVAS],
  ],
  ["app/LatestCanvas.tsx", [DASHBOARD, ASSISTANT, LAYOUT, MARKDOWN]],
  ["app/CanvasPage.tsx", [DASHBOARD, ASSISTANT, LAYOUT, MARKDOWN, CODE_EDITOR]],
  ["features/assistant/AssistantPage.tsx", [DASHBOARD, LAYOUT, REACT_FLOW]],
  ["features/memory/dashboard/DashboardPage.tsx", [ASSISTANT, LAYOUT, REACT_FLOW]],
  ["app/TranscriptPage.tsx", [ASSISTANT, LAYOUT, REACT_FLOW]],
])("%s loads nothing that can wait", (page, parts) => {
  const topBar = page.includes("signIn") ? [] : ["app/topBar/TopBar.tsx"];
  const loaded = loadedWith(page, ...topBar);
  const all = chunks.flatMap(({ moduleIds }) => moduleIds);

  for (const part of parts) {
    expect(all).toContainEqual(expect.stringMatching(part));
    expect(loaded.filter((id) => part.test(id))).toEqual([]);
  }
});
