import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";

const CORTEX = "http://127.0.0.1:8001";

/** Vite lists the licences of bundled scripts, but not of what the stylesheet imports. */
const styleLicenses: Plugin = {
  name: "style-licenses",
  async generateBundle() {
    const texts = ["@fontsource-variable/inter", "tailwindcss"].map(async (name) => {
      const text = await this.fs.readFile(`node_modules/${name}/LICENSE`, { encoding: "utf8" });
      return `## ${name}\n\n${text}`;
    });
    const source = (await Promise.all(texts)).join("\n");
    this.emitFile({ type: "asset", fileName: "licenses/styles.txt", source });
  },
};

// Left alone, each icon or helper that two pages share is a request of its own.
const APP_CHUNKS = [
  { name: "start", tags: ["$initial" as const] },
  {
    name: "shell",
    minShareCount: 2,
    test: /lucide-react|src\/(shared\/(?!ui\/MarkdownBody)|app\/topBar\/TopBar|.+\/queries\.ts)/,
  },
];

export default defineConfig({
  plugins: [react(), tailwindcss(), styleLicenses],
  resolve: { alias: { "@": "/src" } },
  // Three builds into one folder, so that a chat's visitor downloads nothing of the app.
  builder: {},
  environments: {
    client: {
      build: {
        license: { fileName: "licenses/scripts.txt" },
        rolldownOptions: { output: { codeSplitting: { groups: APP_CHUNKS } } },
      },
    },
    chat: {
      consumer: "client",
      build: {
        emptyOutDir: false,
        license: { fileName: "licenses/chat.txt" },
        rolldownOptions: { input: "chat.html" },
      },
    },
    widget: {
      consumer: "client",
      build: {
        emptyOutDir: false,
        rolldownOptions: {
          input: "src/widget/widget.ts",
          output: { format: "iife", entryFileNames: "widget.js" },
        },
      },
    },
  },
  // `npm run dev` talks to a `cortex serve` on its default port.
  server: {
    proxy: {
      "/api": CORTEX,
      "/v1": CORTEX,
      "/mcp": CORTEX,
      "/mem0": CORTEX,
      "/ws": { target: CORTEX, ws: true },
    },
  },
  test: {
    // A jsdom takes longer to start than most tests take to run, so a file that needs one says so.
    environment: "node",
    setupFiles: "src/shared/testing/setup.ts",
    restoreMocks: true,
    unstubGlobals: true,
  },
});
