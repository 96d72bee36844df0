/** The dashboard's charts, each on a card. */

import type { ReactNode } from "react";
import type { Histogram } from "../../api/schema";
import { formatDate, plural } from "../format";
import { LineChart, type Point } from "./LineChart";
import { Plot } from "./Plot";
import { elapsed, roundTicks } from "./ticks";

const HEIGHT = 180;

interface HistogramProps {
  title: string;
  /** What is measured, with its unit. */
  measure: string;
  histogram: Histogram;
  format(value: number): string;
  /** Whether its last bin holds all larger values too. */
  isOpenEnded?: boolean;
}

export function HistogramChart(props: HistogramProps) {
  const { title, measure, histogram, format, isOpenEnded } = props;
  const { width, counts } = histogram;
  const total = counts.reduce((sum, count) => sum + count, 0);
  if (!total) return null;
  const bars = counts.flatMap((count, index) => {
    const [from, to] = [index * width, (index + 1) * width];
    const end = isOpenEnded && index === counts.length - 1 ? "or more" : `to ${format(to)}`;
    const label = `${format(from)} ${end}: ${plural(count, "item")}`;
    return count ? { from, to, count, label } : [];
  });
  const ticks = [0, 1, 2, 3, 4, 5].map((fifths) => (fifths * counts.length * width) / 5);
  const formatTick = (tick: number) => format(tick) + (isOpenEnded && tick === ticks[5] ? "+" : "");
  return (
    <Card title={title} note={plural(total, "final item")}>
      <Plot
        label={bars.map(({ label }) => label).join("; ")}
        x={{ title: measure, ticks, format: formatTick }}
        y={{ title: "Items", ticks: roundTicks([0, ...counts]) }}
        height={HEIGHT}
      >
        {(across, up) =>
          bars.map(({ from, to, count, label }) => {
            const height = Math.max(up(0) - up(count), 2);
            const [x, next] = [across(from) + 1, across(to)];
            return (
              <rect key={from} x={x} y={up(0) - height} width={next - x} height={height}>
                <title>{label}</title>
              </rect>
            );
          })
        }
      </Plot>
    </Card>
  );
}

interface TimeProps {
  title: string;
  /** What the values count. */
  unit: string;
  times: string[];
  /** Null where there was nothing to count. */
  values: (number | null)[];
  describeLast(value: number): string;
}

export function TimeChart({ title, unit, times, values, describeLast }: TimeProps) {
  const time = elapsed(times);
  const line = values.flatMap((value, i): Point[] =>
    value === null ? [] : [[time.values[i], value]],
  );
  const last = line.at(-1);
  if (!last) return null;
  const note = describeLast(last[1]);
  const since = `${time.unit} since ${formatDate(times[0], { withTime: time.unit !== "Days" })}`;
  return (
    <Card title={title} note={note}>
      <LineChart
        label={`${title} over time: ${note}`}
        series={[{ id: 0, name: title, line, dots: [last] }]}
        x={{ title: since, ticks: roundTicks(time.values) }}
        y={{ title: unit, ticks: roundTicks([0, ...line.map(([, value]) => value)]) }}
        height={HEIGHT}
      />
    </Card>
  );
}

function Card({ title, note, children }: { title: string; note: string; children: ReactNode }) {
  return (
    <figure className="card chart">
      <figcaption>
        <h3>{title}</h3> {note}
      </figcaption>
      {children}
    </figure>
  );
}
