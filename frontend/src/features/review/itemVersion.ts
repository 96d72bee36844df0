/** An action on an item names the version that was on screen, so it cannot undo what was not. */

import { useState } from "react";
import { ApiError } from "../../api/errors";
import type { ItemView } from "../../api/schema";
import { useInputGuard } from "../../ui/input/inputGuard";

export type ItemVersion = Pick<ItemView, "id" | "version">;

export const atVersion = ({ id, version }: ItemVersion) => ({
  params: { path: { item_id: id }, query: { version } },
});

export const isStale = (error: unknown) => error instanceof ApiError && error.code === "stale";

/** Input is dropped for a moment when the item changes under it, as when a target has gone. */
export function useSettlingOnChange({ version }: ItemVersion): void {
  const [shown, setShown] = useState<{ version: string; changes?: number }>({ version });
  if (shown.version !== version) setShown({ version, changes: (shown.changes ?? 0) + 1 });
  useInputGuard(shown.changes);
}
