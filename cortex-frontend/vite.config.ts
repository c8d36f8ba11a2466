import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

const CORTEX = "http://127.0.0.1:8001";

export default defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { alias: { "@": "/src" } },
  // `npm run dev` talks to a `cortex serve` on its default port.
  server: { proxy: { "/api": CORTEX, "/ws": { target: CORTEX, ws: true } } },
  // Inlined fonts would be data: URLs, which the page's content security policy refuses.
  build: { assetsInlineLimit: 0 },
  test: { environment: "jsdom", setupFiles: "src/testing/setup.ts", restoreMocks: true },
});
