/** The two titled axes that every chart is drawn on. */

import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { formatCount } from "../format";

const MARGIN = { right: 20, top: 10, bottom: 42 };
const TITLE_WIDTH = 28;
const DIGIT_WIDTH = 7.5;

export interface Axis {
  /** The title includes the unit. */
  title: string;
  /** In order. The first and the last are the axis's ends, unless `range` is given. */
  ticks: number[];
  range?: [number, number];
  format?(tick: number): string;
}

type Scale = (value: number) => number;

export interface PlotProps {
  /** The chart's description for screen readers. */
  label: string;
  x: Axis;
  y: Axis;
  height: number;
}

export function Plot(props: PlotProps & { children(across: Scale, up: Scale): ReactNode }) {
  const { label, x, y, height, children } = props;
  const [svg, width] = useWidth();
  const [formatX, formatY] = [x.format ?? formatCount, y.format ?? formatCount];
  const left = TITLE_WIDTH + DIGIT_WIDTH * Math.max(...y.ticks.map((tick) => formatY(tick).length));
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const [across, up] = [scale(x, left, right), scale(y, bottom, MARGIN.top)];
  return (
    <svg ref={svg} className="plot" height={height} role="img" aria-label={label}>
      {right > left && (
        <>
          {y.ticks.map((tick) => (
            <g key={tick} transform={`translate(0 ${up(tick)})`}>
              <line className="rule" x1={left} x2={right} />
              <text x={left - 6} dy="0.35em" textAnchor="end">
                {formatY(tick)}
              </text>
            </g>
          ))}
          {x.ticks.map((tick) => (
            <g key={tick} transform={`translate(${across(tick)} ${bottom})`}>
              <line className="axis" y2={4} />
              <text y={17}>{formatX(tick)}</text>
            </g>
          ))}
          <path className="axis" d={`M${left} ${MARGIN.top}V${bottom}H${right}`} />
          <text className="title" x={(left + right) / 2} y={height - 5}>
            {x.title}
          </text>
          <text
            className="title"
            transform={`rotate(-90) translate(${-(MARGIN.top + bottom) / 2} 11)`}
          >
            {y.title}
          </text>
          {children(across, up)}
        </>
      )}
    </svg>
  );
}

/** A chart is drawn at its real width, because scaling it would make its text tiny on a phone. */
function useWidth() {
  const element = useRef<SVGSVGElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setWidth(contentRect.width));
    observer.observe(element.current as Element);
    return () => observer.disconnect();
  }, []);
  return [element, width] as const;
}

function scale({ ticks, range }: Axis, from: number, to: number): Scale {
  const [low, high] = range ?? [ticks[0], ticks[ticks.length - 1]];
  return (value) => from + ((to - from) * (value - low)) / (high - low);
}
