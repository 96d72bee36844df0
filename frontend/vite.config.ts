import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

const SWAGGER_FILES = [
  "swagger-ui-bundle.js",
  "swagger-ui-bundle.js.LICENSE.txt",
  "swagger-ui.css",
  "LICENSE",
  "NOTICE",
];

/** Copies Swagger UI, which is already built, for public/api-docs.html. No other page loads it. */
function copySwaggerUi(): Plugin {
  return {
    name: "copy-swagger-ui",
    generateBundle() {
      for (const name of SWAGGER_FILES) {
        const source = readFileSync(
          new URL(`node_modules/swagger-ui-dist/${name}`, import.meta.url),
        );
        this.emitFile({ type: "asset", fileName: `assets/api-docs/${name}`, source });
      }
    },
  };
}

export default defineConfig({
  plugins: [react(), copySwaggerUi()],
  // The server sets <base>, so that the same files work under any path.
  base: "./",
  build: {
    outDir: "../backend/midrib/server/pages",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    // index.html names the same browsers. Vite rewrites newer syntax for them, but adds no polyfills.
    target: ["chrome111", "edge111", "firefox115", "safari16.4", "ios16.4"],
  },
  server: { proxy: { "/api": "http://127.0.0.1:8000" } },
});
