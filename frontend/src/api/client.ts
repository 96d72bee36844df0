import createClient from "openapi-fetch";
import { ApiError } from "./errors";
import type { ProblemDetails, paths } from "./schema";

/** The server sets the page's <base>, so this holds under any path. */
export const SITE = document.baseURI.replace(/\/$/, "");
export const BASE_PATH = new URL(document.baseURI).pathname.replace(/\/$/, "");
// The server refuses a cookie without this header, which another site's page cannot send.
export const PAGE_HEADERS = { "X-Requested-With": "midrib" };

export const api = createClient<paths>({ baseUrl: SITE, headers: PAGE_HEADERS });

/** Fires "expired" whenever the server does not know who is calling. */
export const signInEvents = new EventTarget();

export const UNREACHABLE = "The server cannot be reached. Check your connection.";

export function errorOf(status: number, body: unknown): ApiError {
  if (status === 401) signInEvents.dispatchEvent(new Event("expired"));
  const problem = (body ?? {}) as Partial<ProblemDetails>;
  const detail = problem.detail ?? `The server answered with the error ${status}.`;
  return new ApiError(status, detail, problem.code ?? undefined);
}

/** The answer's body, or an ApiError. */
export async function bodyOf<Body>(
  request: Promise<{ data?: Body; error?: unknown; response: Response }>,
): Promise<Body> {
  const { data, error, response } = await request.catch(() => {
    throw new ApiError(0, UNREACHABLE);
  });
  if (!response.ok) throw errorOf(response.status, error);
  return data as Body;
}

export const inDataset = (id: number) => ({ params: { path: { dataset_id: id } } });
export const inItem = (id: number) => ({ params: { path: { item_id: id } } });
export const inTask = (id: number) => ({ params: { path: { task_id: id } } });

export function exportUrl(datasetId: number, query: Record<string, string>): string {
  return `${SITE}/api/v1/datasets/${datasetId}/export?${new URLSearchParams(query)}`;
}
