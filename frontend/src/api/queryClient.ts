/** The cache of everything that the pages have read from the server. */

import { QueryClient } from "@tanstack/react-query";
import { isTemporary } from "./errors";

/** How often a page asks the server again while a job is running. */
export const FAST_POLL_MS = 1000;

/** How often a page asks the server again for changes that other people make. */
export const SLOW_POLL_MS = 5000;

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      retry: (failures, error) => isTemporary(error) && failures < 2,
      networkMode: "always",
    },
    mutations: { networkMode: "always" },
  },
});

/** Fetches again everything that the page is showing. */
export const refreshAll = () => queryClient.invalidateQueries();
