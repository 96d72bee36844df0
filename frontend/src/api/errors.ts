/** A request that failed. Status 0 means that it never reached the server. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly code?: string,
  ) {
    super(detail);
  }
}

/** Whether the same request may succeed later. */
export function isTemporary(error: unknown): boolean {
  return error instanceof ApiError && ([0, 408, 429].includes(error.status) || error.status >= 500);
}

/** Whether the person has lost access to the dataset in a way that a manager can undo. */
export function isAccessSuspended(error: unknown): boolean {
  return error instanceof ApiError && ["removed", "deleted", "viewer"].includes(error.code ?? "");
}

export function hasStatus(error: unknown, status: number): error is ApiError {
  return error instanceof ApiError && error.status === status;
}
