import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { JobReport } from "./hooks/useJobReport";
import { Loaded } from "./Loaded";

interface Props<Result> {
  query: UseQueryResult<JobReport<Result>>;
  /** What the job is doing, such as "Measuring". */
  doing: string;
  children(result: Result): ReactNode;
}

/** Shows a job's progress, and then its result or its error. */
export function JobResult<Result>({ query, doing, children }: Props<Result>) {
  return (
    <Loaded query={query}>
      {({ result, failure, progress }) =>
        result ? (
          children(result)
        ) : failure ? (
          <p className="error" role="alert">
            {failure}
          </p>
        ) : (
          <div className="stack tight" role="status">
            <p className="muted">{doing}…</p>
            <progress aria-label={doing} value={progress || undefined} />
          </div>
        )
      }
    </Loaded>
  );
}
