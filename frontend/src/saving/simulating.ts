/** What the tests of generated sequences share: chance, failures, and tabs that can be closed. */

import { ApiError } from "../api/errors";

export const FAILURES = [
  "down",
  "reply lost",
  "hangs",
  new ApiError(401, "Who?"),
  new ApiError(404, "No."),
] as const;

/** Park and Miller's generator, so that a seed gives the same sequence each time. */
export function pickerOf(seed: number) {
  return <Value>(values: readonly Value[]): Value => {
    seed = (seed * 48_271) % 2_147_483_647;
    return values[seed % values.length];
  };
}

/** Once the tab is closed, none of its calls reaches `target`. */
export function whileOpen<Target extends object>(
  tab: { isClosed: boolean },
  target: Target,
): Target {
  const get = (_: Target, name: string | symbol) => {
    const value = Reflect.get(target, name);
    if (typeof value !== "function") return value;
    return tab.isClosed ? () => new Promise(() => {}) : value.bind(target);
  };
  return new Proxy(target, { get });
}
