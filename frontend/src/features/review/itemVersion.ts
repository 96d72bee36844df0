/** Each action sends the item's version that was on screen, so it cannot undo an unseen change. */

import { useState } from "react";
import { ApiError } from "../../api/errors";
import type { ItemView } from "../../api/schema";
import { useInputGuard } from "../../ui/input/inputGuard";

export type ItemVersion = Pick<ItemView, "id" | "version">;

export const atVersion = ({ id, version }: ItemVersion) => ({
  params: { path: { item_id: id }, query: { version } },
});

export const isStale = (error: unknown) => error instanceof ApiError && error.code === "stale";

/** Ignores input for a moment after the item changes, since its buttons may have moved. */
export function useSettlingOnChange({ version }: ItemVersion): void {
  const [shown, setShown] = useState<{ version: string; changes?: number }>({ version });
  if (shown.version !== version) setShown({ version, changes: (shown.changes ?? 0) + 1 });
  useInputGuard(shown.changes);
}
