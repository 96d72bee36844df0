/** Tracks which items are selected, among those that match a filter. */

import type { ItemFilter } from "../../api/schema";
import type { Selection } from "./requests";

export interface CheckedItems {
  /** If true, all items are selected except `ids`. Otherwise only `ids` are. */
  isAll: boolean;
  ids: ReadonlySet<number>;
  /** The item that was clicked last, where a Shift-click range starts. */
  last?: number;
}

export const NONE: CheckedItems = { isAll: false, ids: new Set() };
export const ALL: CheckedItems = { isAll: true, ids: new Set() };

export const isChecked = ({ isAll, ids }: CheckedItems, id: number) => isAll !== ids.has(id);

export const countOf = ({ isAll, ids }: CheckedItems, matching: number) =>
  isAll ? Math.max(matching - ids.size, 0) : ids.size;

/** Toggles an item. With `shown`, every item back to the last click gets the same new state. */
export function toggled(checked: CheckedItems, id: number, shown: number[] = []): CheckedItems {
  const ends = [shown.indexOf(checked.last ?? id), shown.indexOf(id)];
  const range = ends.includes(-1) ? [id] : shown.slice(Math.min(...ends), Math.max(...ends) + 1);
  const ids = new Set(checked.ids);
  for (const itemId of range) {
    if (checked.ids.has(id)) ids.delete(itemId);
    else ids.add(itemId);
  }
  return { isAll: checked.isAll, ids, last: id };
}

export function selectionOf({ isAll, ids }: CheckedItems, filter: ItemFilter): Selection {
  return isAll ? { filter, without: [...ids] } : { items: [...ids] };
}
