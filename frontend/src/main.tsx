import "@fontsource-variable/inter/wght.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/pages.css";
import "./styles/campaign.css";
import "./styles/results.css";
import "./styles/study.css";
import "./styles/editor.css";
import "./styles/editor-network.css";
import "./styles/editor-phone.css";
import "./styles/outlining.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { App } from "./App";
import { BASE_PATH } from "./api/client";
import { queryClient } from "./api/queries";
import { ToastList } from "./ui/Toasts";
import { startTheme } from "./ui/theme";

startTheme();
createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <Router base={BASE_PATH}>
      <App />
    </Router>
    <ToastList />
  </QueryClientProvider>,
);
