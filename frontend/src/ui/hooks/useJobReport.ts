/** Questions that take a job. Each is asked anew when its page opens, and read until it has ended. */

import { useQuery } from "@tanstack/react-query";
import { useId, useRef } from "react";
import { FAST_POLL_MS } from "../../api/queryClient";

export interface JobReport<Result> {
  state: "running" | "done" | "failed";
  failure: string | null;
  progress: number;
  result: Result | null;
}

export function useJobReport<View extends JobReport<unknown>>(
  order: () => Promise<View>,
  read: () => Promise<View | null>,
) {
  const isOrdered = useRef(false);
  return useQuery({
    queryKey: ["report", useId()],
    async queryFn() {
      // A deletion takes along the reports that it outdates.
      const report = (isOrdered.current && (await read())) || (await order());
      isOrdered.current = true;
      return report;
    },
    refetchInterval: ({ state: { data } }) => data?.state === "running" && FAST_POLL_MS / 2,
    gcTime: 0,
  });
}
