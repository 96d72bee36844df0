import { minBy } from "../../shared/minBy";

/** The value after `current` (1) or before it (-1), in the order of `position`, wrapping round. */
export function nextInCycle<T>(
  values: readonly T[],
  position: (value: T) => number,
  current: T | undefined,
  direction: -1 | 1,
): T | undefined {
  // Take the first value after the current one, or else wrap round to the first of all.
  const from = current === undefined ? -1 : values.indexOf(current);
  const start = from < 0 ? -Infinity : direction * position(values[from]);
  const positions = values.map((value) => direction * position(value));
  const isAfter = (at: number) => positions[at] > start || (positions[at] === start && at > from);
  const next = minBy(positions.keys(), (at) => (isAfter(at) ? positions[at] : Infinity));
  return values[next ?? minBy(positions.keys(), (at) => positions[at]) ?? 0];
}
