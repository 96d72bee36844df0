/** Addresses that name a target. They give its number, since a repair changes its id. */

export const targetQuery = (position: number) => `target=${position + 1}`;

/** The position of the target that an address names. */
export function targetIn(query: URLSearchParams): number | undefined {
  const number = Number(query.get("target"));
  return Number.isInteger(number) && number > 0 ? number - 1 : undefined;
}

/** Where the editor was opened: in the queue, in its grid, or on the page of that item. */
export type Origin = "review" | "grid" | number;

/** The page to go back to from the editor, whose address says where it was opened. */
export function originIn(query: URLSearchParams, datasetId: number): string | undefined {
  const [from, position] = [query.get("from"), targetIn(query)];
  if (!from) return undefined;
  if (!Number(from)) return `/datasets/${datasetId}/review${from === "grid" ? "?view=grid" : ""}`;
  return `/items/${Number(from)}${position === undefined ? "" : `?${targetQuery(position)}`}`;
}
