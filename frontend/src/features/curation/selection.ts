/** Which of the items that match a filter are ticked. */

import type { ItemFilter } from "../../api/schema";
import type { Selection } from "./requests";

export interface Ticks {
  /** If so, `ids` are those that have been left out. */
  isAll: boolean;
  ids: ReadonlySet<number>;
  /** Where a range starts. */
  last?: number;
}

export const NONE: Ticks = { isAll: false, ids: new Set() };
export const ALL: Ticks = { isAll: true, ids: new Set() };

export const isTicked = ({ isAll, ids }: Ticks, id: number) => isAll !== ids.has(id);

export const countOf = ({ isAll, ids }: Ticks, matching: number) =>
  isAll ? Math.max(matching - ids.size, 0) : ids.size;

/** With `shown`, all from the last one to this one become as this one does. */
export function toggled(ticks: Ticks, id: number, shown: number[] = []): Ticks {
  const ends = [shown.indexOf(ticks.last ?? id), shown.indexOf(id)];
  const range = ends.includes(-1) ? [id] : shown.slice(Math.min(...ends), Math.max(...ends) + 1);
  const ids = new Set(ticks.ids);
  for (const own of range) {
    if (ticks.ids.has(id)) ids.delete(own);
    else ids.add(own);
  }
  return { isAll: ticks.isAll, ids, last: id };
}

export function selectionOf({ isAll, ids }: Ticks, filter: ItemFilter): Selection {
  return isAll ? { filter, without: [...ids] } : { items: [...ids] };
}
