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

/** Totals at evenly spaced times. They can fall, so the note gives the last. */
export function GrowthChart(props: { title: string; times: string[]; totals: number[] }) {
  const { totals, ...rest } = props;
  return <TimeChart {...rest} values={totals} note={`${formatCount(totals.at(-1) ?? 0)} so far`} />;
}

/** Means at evenly spaced times, null where there was nothing to count. */
export function TrendChart(props: { title: string; times: string[]; means: (number | null)[] }) {
  const { means, ...rest } = props;
  const known = means.filter((mean) => mean !== null);
  if (!known.length) return null;
  const note = `${known.at(-1)?.toFixed(1)} now, ${Math.max(...known).toFixed(1)} at most`;
  return <TimeChart {...rest} values={means} note={note} />;
}

function TimeChart(props: {
  title: string;
  note: string;
  times: string[];
  values: (number | null)[];
}) {
  const { title, note, times, values } = props;
  const top = Math.max(...values.map((own) => own ?? 0)) || 1;
  const points = values.flatMap((own, index) => (own === null ? [] : [[index, 1 - own / top]]));
  const line = points.join(" ");
  const ends = [times[0], times[times.length - 1]];
  return (
    <figure className="card chart">
      <Caption title={title} note={note} />
      <svg viewBox={`0 0 ${values.length - 1} 1`} preserveAspectRatio="none" aria-hidden="true">
        <polygon points={`${points[0][0]},1 ${line} ${points[points.length - 1][0]},1`} />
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
