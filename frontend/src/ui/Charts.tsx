import type { Histogram } from "../api/schema";
import { formatCount, formatDate, plural } from "./format";

interface HistogramProps {
  title: string;
  histogram: Histogram;
  format(value: number): string;
  /** Whether its last bin holds all larger values too. */
  isOpenEnded?: boolean;
}

export function HistogramChart({ title, histogram, format, isOpenEnded }: HistogramProps) {
  const { width, counts } = histogram;
  const most = Math.max(...counts);
  if (!most) return null;
  const bins = counts.map((count, index) => {
    const isOpen = isOpenEnded && index === counts.length - 1;
    const end = isOpen ? "or more" : `to ${format((index + 1) * width)}`;
    return { count, label: `${format(index * width)} ${end}: ${plural(count, "item")}` };
  });
  const end = counts.length * width;
  return (
    <figure className="card chart">
      <Caption title={title} note={`up to ${plural(most, "item")} a bar`} />
      <div
        className="bars"
        role="img"
        aria-label={bins.flatMap(({ count, label }) => (count ? label : [])).join("; ")}
      >
        {bins.map(({ count, label }) => (
          <span key={label} title={label}>
            {count > 0 && <span style={{ height: `${(100 * count) / most}%` }} />}
          </span>
        ))}
      </div>
      <Scale marks={[format(0), format(end / 2), format(end) + (isOpenEnded ? "+" : "")]} />
    </figure>
  );
}

/** Running totals at evenly spaced times. */
export function GrowthChart(props: { title: string; times: string[]; totals: number[] }) {
  const { title, times, totals } = props;
  const total = Math.max(...totals);
  const line = totals.map((own, index) => `${index},${1 - own / (total || 1)}`).join(" ");
  const ends = [times[0], times[times.length - 1]];
  return (
    <figure className="card chart">
      <Caption title={title} note={`${formatCount(total)} so far`} />
      <svg viewBox={`0 0 ${totals.length - 1} 1`} preserveAspectRatio="none" aria-hidden="true">
        <polygon points={`0,1 ${line} ${totals.length - 1},1`} />
        <polyline points={line} />
      </svg>
      <Scale marks={[...new Set(ends.map((time) => formatDate(time, { withTime: true })))]} />
    </figure>
  );
}

function Caption({ title, note }: { title: string; note: string }) {
  return (
    <figcaption>
      <h3>{title}</h3> {note}
    </figcaption>
  );
}

function Scale({ marks }: { marks: string[] }) {
  return (
    <small className="scale" aria-hidden>
      {marks.map((mark) => (
        <span key={mark}>{mark}</span>
      ))}
    </small>
  );
}
