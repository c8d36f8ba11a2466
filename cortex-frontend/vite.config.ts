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

export default defineConfig({
  plugins: [react(), tailwindcss(), styleLicenses],
  resolve: { alias: { "@": "/src" } },
  build: {
    license: { fileName: "licenses/scripts.txt" },
    rolldownOptions: {
      output: {
        codeSplitting: {
          // Left alone, each icon or helper that two pages share is a request of its own.
          groups: [
            { name: "start", tags: ["$initial"] },
            {
              name: "shell",
              minShareCount: 2,
              test: /lucide-react|src\/(shared\/(?!ui\/MarkdownBody)|app\/topBar\/TopBar|.+\/queries\.ts)/,
            },
          ],
        },
      },
    },
  },
  // `npm run dev` talks to a `cortex serve` on its default port.
  server: {
    proxy: { "/api": CORTEX, "/v1": CORTEX, "/mcp": CORTEX, "/ws": { target: CORTEX, ws: true } },
  },
  test: {
    // A jsdom takes longer to start than most tests take to run, so a file that needs one says so.
    environment: "node",
    setupFiles: "src/shared/testing/setup.ts",
    restoreMocks: true,
    unstubGlobals: true,
  },
});
