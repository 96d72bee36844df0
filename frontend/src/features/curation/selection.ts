/** Which of the items that match a filter are ticked. */

import type { ItemFilter } from "../../api/schema";
import type { Selection } from "./requests";

export interface CheckedItems {
  /** If so, `ids` are those that have been left out. */
  isAll: boolean;
  ids: ReadonlySet<number>;
  /** Where a range starts. */
  last?: number;
}

export const NONE: CheckedItems = { isAll: false, ids: new Set() };
export const ALL: CheckedItems = { isAll: true, ids: new Set() };

export const isChecked = ({ isAll, ids }: CheckedItems, id: number) => isAll !== ids.has(id);

export const countOf = ({ isAll, ids }: CheckedItems, matching: number) =>
  isAll ? Math.max(matching - ids.size, 0) : ids.size;

/** With `shown`, all from the last one to this one become as this one does. */
export function toggled(ticks: CheckedItems, id: number, shown: number[] = []): CheckedItems {
  const ends = [shown.indexOf(ticks.last ?? id), shown.indexOf(id)];
  const range = ends.includes(-1) ? [id] : shown.slice(Math.min(...ends), Math.max(...ends) + 1);
  const ids = new Set(ticks.ids);
  for (const itemId of range) {
    if (ticks.ids.has(id)) ids.delete(itemId);
    else ids.add(itemId);
  }
  return { isAll: ticks.isAll, ids, last: id };
}

export function selectionOf({ isAll, ids }: CheckedItems, filter: ItemFilter): Selection {
  return isAll ? { filter, without: [...ids] } : { items: [...ids] };
}
