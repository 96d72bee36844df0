/** Unpacks the compressed form in which the server sends a network's axis. */

import { strFromU8, unzlibSync } from "fflate";
import type { StoredAxis, TaskTarget } from "../../../api/schema";

export type AnyAxis = TaskTarget["axis"];

export function unpackAxis(axis: AnyAxis): StoredAxis {
  if (axis.format_version === 1) return axis;
  const letters = atob(axis.packed);
  const bytes = new Uint8Array(letters.length).map((_, index) => letters.charCodeAt(index));
  const stored: StoredAxis = JSON.parse(strFromU8(unzlibSync(bytes)));
  for (const steps of [stored.x, stored.y]) {
    for (let index = 1; index < steps.length; index++) steps[index] += steps[index - 1];
  }
  return stored;
}
