/** The line under the tiles. It says what a click would do, or why it cannot. */

import { useSyncExternalStore } from "react";
import { plural } from "../../ui/format";
import { CLICK } from "../../ui/input/touch";
import { without } from "../pruning/geometry/axis";
import { type Obstacle, tipsAfter } from "../pruning/model/edits";
import { lostWarning } from "../shared/answerWords";
import type { Screen } from "./model/screen";

const OBSTACLES: Partial<Record<Obstacle, string>> = {
  loop: "This branch goes round a hole, so it stays. If the hole is a mistake, open the tile.",
  "last-tips": "Each part of a shape keeps at least two endpoints. Add another branch first.",
};

const never = () => () => {};

export function GridHint({ screen }: { screen: Screen }) {
  const { current } = screen;
  useSyncExternalStore(current?.subscribe ?? never, () => current?.revision());
  const { obstacle } = current?.pointed ?? {};
  const { lost } = current?.task.work ?? {};
  const warning = obstacle ? OBSTACLES[obstacle] : lost && lostWarning(lost);
  return (
    <p className="grid-hint" role="status" data-warning={Boolean(warning)}>
      {warning || describeEdit(screen) || describeScreen(screen)}
    </p>
  );
}

function describeEdit({ current }: Screen): string | undefined {
  if (!current?.pointed) return undefined;
  const { skeleton } = current.target;
  const removed = without(skeleton.tips, tipsAfter(skeleton, current.pointed)).length;
  const count = removed || current.pointed.add.length;
  return count ? `${removed ? "Removes" : "Adds"} ${plural(count, "endpoint")}` : undefined;
}

function describeScreen({ tiles }: Screen): string {
  const works = tiles.filter(({ task }) => !task.gone).map(({ task }) => task.work);
  if (works.some(({ status }) => status === "correction"))
    return "Your earlier answers count until you confirm these changes.";
  if (!tiles.some((tile) => tile.isWaiting))
    return "You have confirmed these. You can change them, and confirm again.";
  return `${CLICK} a branch to remove it, or a dashed one to add it.`;
}
