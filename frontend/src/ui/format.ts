export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatMeasure(value: number, digits = 4): string {
  return value.toFixed(digits);
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), 3);
  return `${(bytes / 1000 ** power).toFixed(power && 1)} ${["bytes", "kB", "MB", "GB"][power]}`;
}

export const formatCount = (count: number) => count.toLocaleString("en");

export function formatShare(share: number | null): string {
  return share === null ? "–" : `${Math.floor(100 * share + 1e-6)}%`;
}

export function formatSeconds(ms: number | null): string {
  return ms === null ? "–" : `${(ms / 1000).toFixed(1)} s`;
}

export function formatDuration(seconds: number): string {
  if (seconds <= 59) return plural(Math.ceil(seconds), "second");
  if (seconds < 5400) return plural(Math.round(seconds / 60), "minute");
  if (seconds < 2 * 86_400) return plural(Math.round(seconds / 3600), "hour");
  return plural(Math.round(seconds / 86_400), "day");
}

export function formatDate(time: string, { withTime = false } = {}): string {
  const timeStyle = withTime ? "short" : undefined;
  return new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle });
}

const THREE_FIGURES = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
  maximumFractionDigits: 0,
});

export function formatLength(pixels: number, scale: { pixel_size: number; unit: string }): string {
  return `${THREE_FIGURES.format(pixels * scale.pixel_size)} ${formatUnit(scale.unit)}`;
}

export const formatUnit = (unit: string) => (unit === "um" ? "µm" : unit);
