/** Several series over two axes. Each has a colour and a dash, so that either tells it apart. */

const COLOURS = ["var(--accent)", "var(--few)", "var(--all)", "#cc79a7", "#e69f00", "var(--ink)"];
const DASHES = ["", "7 3", "2 3", "9 3 2 3", "12 4"];
const MARGIN = { left: 46, right: 14, top: 10, bottom: 42 };

type Point = [x: number, y: number];

export interface Series {
  id: number;
  name: string;
  line: Point[];
  dots: Point[];
}

interface Axis {
  title: string;
  /** In order. The first and the last are the axis's ends, unless `range` is given. */
  ticks: number[];
  range?: [number, number];
}

interface Props {
  label: string;
  series: Series[];
  x: Axis;
  y: Axis;
  size: [width: number, height: number];
}

function strokeOf(index: number) {
  return {
    stroke: COLOURS[index % COLOURS.length],
    strokeDasharray: DASHES[index % DASHES.length],
  };
}

export function LineChart({ label, series, x, y, size: [width, height] }: Props) {
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const across = scale(x, MARGIN.left, right);
  const up = scale(y, bottom, MARGIN.top);
  return (
    <svg className="lines" viewBox={`0 0 ${width} ${height}`} role="img" aria-label={label}>
      {y.ticks.map((tick) => (
        <g key={tick} transform={`translate(0 ${up(tick)})`}>
          <line x1={MARGIN.left} x2={right} />
          <text x={MARGIN.left - 6} dy="0.35em" textAnchor="end">
            {tick}
          </text>
        </g>
      ))}
      {x.ticks.map((tick) => (
        <g key={tick} transform={`translate(${across(tick)})`}>
          <line y1={MARGIN.top} y2={bottom} />
          <text y={bottom + 16}>{tick}</text>
        </g>
      ))}
      <text x={(MARGIN.left + right) / 2} y={height - 6}>
        {x.title}
      </text>
      <text transform={`translate(11 ${(MARGIN.top + bottom) / 2}) rotate(-90)`}>{y.title}</text>
      {series.map(({ id, name, line, dots }, index) => (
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
      ))}
    </svg>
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

/** About five round numbers that span the values. */
export function roundTicks(values: number[]): number[] {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const rough = Math.max((high - low) / 4, 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((own) => own * power >= rough) ?? 10);
  const first = Math.floor(low / step);
  const count = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}

function scale({ ticks, range }: Axis, from: number, to: number) {
  const [low, high] = range ?? [ticks[0], ticks[ticks.length - 1]];
  return (value: number) => from + ((to - from) * (value - low)) / (high - low);
}
