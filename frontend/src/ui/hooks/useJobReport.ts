/** A report that a job on the server computes. It is requested anew each time its page opens. */

import { useQuery } from "@tanstack/react-query";
import { useId, useRef } from "react";
import { FAST_POLL_MS } from "../../api/queryClient";

export interface JobReport<Result> {
  state: "running" | "done" | "failed";
  failure: string | null;
  progress: number;
  result: Result | null;
}

/** Calls `start` once, and then polls with `read` until the job has ended. */
export function useJobReport<View extends JobReport<unknown>>(
  start: () => Promise<View>,
  read: () => Promise<View | null>,
) {
  const isStarted = useRef(false);
  return useQuery({
    queryKey: ["report", useId()],
    async queryFn() {
      // Deleting data also deletes the reports about it, so a report can vanish.
      const report = (isStarted.current && (await read())) || (await start());
      isStarted.current = true;
      return report;
    },
    refetchInterval: ({ state: { data } }) => data?.state === "running" && FAST_POLL_MS / 2,
    gcTime: 0,
  });
}
