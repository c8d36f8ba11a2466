import { readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import js from "@eslint/js";
import { createNodeResolver, importX } from "eslint-plugin-import-x";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

/**
 * Every folder of src, from the top down, each followed by its subfolders. A file may import from
 * its own folder and from any that comes later.
 */
const ORDER = [
  "app: topBar",
  "chat",
  "widget",
  "features/account: settings signIn",
  "features/orgs",
  "features/usage",
  "features/tour",
  "features/canvas: replay editor list sharing inspector settings nodes edges actions",
  "features/assistant: profile",
  "features/tasks",
  "features/publicChat",
  "features/triggers: code",
  "features/evaluations: sets results cases",
  "features/batches",
  "features/comparisons",
  "features/runs: chat history transcript live results state",
  "features/memory: dashboard graph list question subjects reader documents importExport proposals lineage conflicts passages messages filters facts pools",
  "features/drawing: saving editing store graph",
  "features/approvals",
  "features/integrations",
  "features/tools",
  "features/files",
  "features/provider",
  "features/workspaces",
  "shared: testing chat commands ui navigation api format",
];

const SRC = join(import.meta.dirname, "src");

const folders = ORDER.flatMap((line) => {
  const [parent, ...subfolders] = line.split(/:? /);
  return [join(parent), ...subfolders.map((name) => join(parent, name))];
});

for (const file of readdirSync(SRC, { recursive: true })) {
  if (/\.[cm]?[jt]sx?$/.test(file) && !folders.includes(dirname(file)))
    throw new Error(`The folder of src/${file} needs a place in ORDER, in eslint.config.js.`);
}

const zones = folders.slice(1).map((folder, index) => ({
  target: `${folder}/*`,
  from: folders.slice(0, index + 1).map((above) => `${above}/*`),
  message: `It comes before ${folder} in ORDER, in eslint.config.js. Move it down, or pass it in.`,
}));

export default defineConfig(
  globalIgnores(["dist", "src/shared/api/schema.gen.ts"]),
  js.configs.recommended,
  typescript.configs.strict,
  reactHooks.configs.flat.recommended,
  {
    files: ["src/**/*.{ts,tsx}"],
    plugins: { "import-x": importX },
    settings: {
      "import-x/extensions": [".ts", ".tsx"],
      "import-x/ignore": ["node_modules", "schema\\.gen"],
      "import-x/resolver-next": [
        createNodeResolver({ extensions: [".ts", ".tsx"], alias: { "@": [SRC] } }),
      ],
    },
    rules: {
      "import-x/no-cycle": ["error", { ignoreExternal: true, includeTypes: true }],
      "import-x/no-restricted-paths": ["error", { basePath: SRC, zones }],
    },
  },
);
