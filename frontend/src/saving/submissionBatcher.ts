/**
 * Puts the submissions that leave their queues together into one request. Each queue still gets
 * its own reply, so it handles conflicts, refusals and retries as it does for a single one.
 */

import { ApiError } from "../api/errors";
import type { TaskResult } from "../api/schema";
import type { PendingWrite } from "./pendingStore";
import type { SendOptions } from "./writeQueue";

/** Long enough for a queue to abort the draft that it is sending, and to join. */
const GATHER_MS = 15;
/** The most that the server takes in one request. */
const MAX_BATCH = 200;

/** Returns a result for each submission, in order. */
export type SendBatch = (
  datasetId: number,
  submissions: PendingWrite[],
  options: SendOptions,
) => Promise<TaskResult[]>;

interface Gathering {
  submissions: PendingWrite[];
  aborter: AbortController;
  results: Promise<TaskResult[]>;
}

export const errorIn = ({ status, detail, code }: TaskResult) =>
  status < 300 ? undefined : new ApiError(status, detail ?? "", code ?? undefined);

export class SubmissionBatcher {
  private readonly gatherings = new Map<number, Gathering>();

  constructor(private readonly sendBatch: SendBatch) {}

  /** Returns the task's new version. */
  async send(datasetId: number, pending: PendingWrite, options: SendOptions): Promise<number> {
    const { submissions, aborter, results } =
      this.gatherings.get(datasetId) ?? this.gather(datasetId, options);
    options.signal.addEventListener("abort", () => aborter.abort());
    const place = submissions.push(pending) - 1;
    if (submissions.length === MAX_BATCH) this.gatherings.delete(datasetId);
    const result = (await results)[place];
    const error = errorIn(result);
    if (error) throw error;
    return result.version as number;
  }

  private gather(datasetId: number, { outlivesPage }: SendOptions): Gathering {
    const [submissions, aborter] = [[] as PendingWrite[], new AbortController()];
    // A hidden page may never run a timer. Its queues all send in one turn.
    const gathered = outlivesPage
      ? Promise.resolve()
      : new Promise((resolve) => setTimeout(resolve, GATHER_MS));
    const results = gathered.then(() => {
      if (this.gatherings.get(datasetId)?.aborter === aborter) this.gatherings.delete(datasetId);
      return this.sendBatch(datasetId, submissions, { signal: aborter.signal, outlivesPage });
    });
    this.gatherings.set(datasetId, { submissions, aborter, results });
    return { submissions, aborter, results };
  }
}
