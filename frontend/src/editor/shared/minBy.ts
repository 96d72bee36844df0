/** The first value with the least cost, or undefined if no cost is finite. */
export function minBy<T>(values: Iterable<T>, cost: (value: T) => number): T | undefined {
  let [best, least] = [undefined as T | undefined, Infinity];
  for (const value of values) {
    const valueCost = cost(value);
    if (valueCost < least) [best, least] = [value, valueCost];
  }
  return best;
}
