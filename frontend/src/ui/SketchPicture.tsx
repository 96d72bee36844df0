import type { Sketch } from "../api/schema";

export function SketchPicture({ sketches, isFinal }: { sketches: Sketch[]; isFinal?: boolean }) {
  const left = Math.min(...sketches.map(({ box }) => box[0]));
  const top = Math.min(...sketches.map(({ box }) => box[1]));
  const width = Math.max(...sketches.map(({ box }) => box[0] + box[2])) - left;
  const height = Math.max(...sketches.map(({ box }) => box[1] + box[3])) - top;
  return (
    <svg
      className="sketch"
      data-final={isFinal}
      viewBox={`${left - 0.5} ${top - 0.5} ${width} ${height}`}
      aria-hidden="true"
    >
      <path className="outline" d={sketches.map((sketch) => sketch.outline).join("")} />
      <path className="skeleton" d={sketches.map((sketch) => sketch.skeleton).join("")} />
    </svg>
  );
}
