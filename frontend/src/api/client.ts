/** The typed client for the server's API. */

import createClient from "openapi-fetch";
import { ApiError } from "./errors";
import type { ProblemDetails, paths } from "./schema";

/** The server sets the page's <base>, so this is right under any base path. */
export const SITE = document.baseURI.replace(/\/$/, "");
export const BASE_PATH = new URL(document.baseURI).pathname.replace(/\/$/, "");
// The server refuses a cookie without this header, which another site's page cannot send.
export const PAGE_HEADERS: Record<string, string> = { "X-Requested-With": "midrib" };

/**
 * All tabs share one cookie. After this call, the server refuses this tab's requests if the cookie
 * belongs to another account.
 */
export function expectAccount(id: number): void {
  PAGE_HEADERS["X-Midrib-Account"] = String(id);
}

/** This is longer than any request waits in the server's queue. */
export const timeout = () => AbortSignal.timeout(30_000);

/** Does the same as `AbortSignal.any`, which the oldest supported browsers lack. */
function firstOf(signals: AbortSignal[]): AbortSignal {
  const first = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) first.abort(signal.reason);
    signal.addEventListener("abort", () => first.abort(signal.reason), { signal: first.signal });
  }
  return first.signal;
}

export const api = createClient<paths>({
  baseUrl: SITE,
  fetch(request) {
    for (const [name, value] of Object.entries(PAGE_HEADERS)) request.headers.set(name, value);
    // Only a GET has a timeout, because it is safe to abort and retry.
    const signal = request.method === "GET" ? firstOf([request.signal, timeout()]) : request.signal;
    return fetch(request, { signal });
  },
});

/** Fires "lost", with the problem's code, when the sign-in has ended or is another account's. */
export const signInEvents = new EventTarget();

export const UNREACHABLE = "The server cannot be reached. Check your connection.";

export function errorOf(status: number, body: unknown): ApiError {
  const problem = (body ?? {}) as Partial<ProblemDetails>;
  if (status === 401) signInEvents.dispatchEvent(new CustomEvent("lost", { detail: problem.code }));
  const detail = problem.detail ?? `The server answered with the error ${status}.`;
  return new ApiError(status, detail, problem.code ?? undefined);
}

/** Returns the response's body, or throws an ApiError. */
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
