import "@fontsource-variable/inter/wght.css";
import "./styles/index.css";
import "./editor/shared/editor.css";
import "./editor/network/network.css";
import "./editor/shared/editor-phone.css";
import "./editor/outlining/outlining.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { App } from "./App";
import { BASE_PATH } from "./api/client";
import { queryClient } from "./api/queryClient";
import { CrashPage, ErrorBoundary } from "./ui/ErrorBoundary";
import { ToastList } from "./ui/Toasts";
import { startTheme } from "./ui/theme";

// startup.js has checked the browser. An old one would fail later, in the middle of someone's work.
if (document.documentElement.dataset.starting !== "too-old") {
  startTheme();
  createRoot(document.getElementById("root") as HTMLElement).render(
    <QueryClientProvider client={queryClient}>
      <ErrorBoundary fallback={(error) => <CrashPage error={error} />}>
        <Router base={BASE_PATH}>
          <App />
        </Router>
        <ToastList />
      </ErrorBoundary>
    </QueryClientProvider>,
  );
  document.getElementById("not-started")?.remove();
}
