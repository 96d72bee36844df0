/** Several series over two axes. Each has a colour and a dash, so that either tells it apart. */

import { Plot, type PlotProps } from "./Plot";

const COLOURS = ["var(--accent)", "var(--few)", "var(--all)", "#cc79a7", "#e69f00", "var(--ink)"];
const DASHES = ["", "7 3", "2 3", "9 3 2 3", "12 4"];

export type Point = [x: number, y: number];

export interface Series {
  id: number;
  name: string;
  line: Point[];
  dots: Point[];
}

function strokeOf(index: number) {
  return {
    stroke: COLOURS[index % COLOURS.length],
    strokeDasharray: DASHES[index % DASHES.length],
  };
}

export function LineChart({ series, ...frame }: PlotProps & { series: Series[] }) {
  return (
    <Plot {...frame}>
      {(across, up) =>
        series.map(({ id, name, line, dots }, index) => (
          <g key={id} fill={strokeOf(index).stroke}>
            <title>{name}</title>
            <polyline
              points={line.map(([a, b]) => `${across(a)},${up(b)}`).join(" ")}
              {...strokeOf(index)}
            />
            {dots.map(([a, b]) => (
              <circle key={a} cx={across(a)} cy={up(b)} r={4} />
            ))}
          </g>
        ))
      }
    </Plot>
  );
}

/** A sample of the line of the series at that index. */
export function LineKey({ index }: { index: number }) {
  return (
    <svg className="line-key" viewBox="0 0 26 8" aria-hidden="true">
      <line x2={26} y1={4} y2={4} {...strokeOf(index)} />
    </svg>
  );
}
