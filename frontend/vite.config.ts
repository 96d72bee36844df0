import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The server sets <base>, so that the same files work under any path.
  base: "./",
  build: {
    outDir: "../backend/midrib/server/pages",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    // index.html names the same browsers. Only syntax is rewritten for them, and no call.
    target: ["chrome111", "edge111", "firefox115", "safari16.4", "ios16.4"],
  },
  server: { proxy: { "/api": "http://127.0.0.1:8000" } },
});
