/** Chooses the tick marks of a chart's axes. */

/** About five round numbers that span the values, no nearer to each other than `finest`. */
export function roundTicks(values: number[], finest = 1): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max((high - low) / 5, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  // Rounded, since 3 * 0.1 is not 0.3.
  return Array.from({ length: count }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

const TIME_UNITS = [
  { name: "Days", ms: 86_400_000 },
  { name: "Hours", ms: 3_600_000 },
  { name: "Minutes", ms: 60_000 },
];

/** The time since the first of the times, in the largest unit of which there are a few. */
export function elapsed(times: string[]): { unit: string; values: number[] } {
  const spans = times.map((time) => Date.parse(time) - Date.parse(times[0]));
  const { name, ms } = TIME_UNITS.find((unit) => Math.max(...spans) >= 3 * unit.ms) ?? {
    name: "Seconds",
    ms: 1000,
  };
  return { unit: name, values: spans.map((span) => span / ms) };
}
