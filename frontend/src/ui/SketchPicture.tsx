import type { ReactNode } from "react";
import { SITE } from "../api/client";
import type { ItemSummary, Sketch } from "../api/schema";

interface Props {
  item: Pick<ItemSummary, "id" | "width" | "height" | "has_preview">;
  sketches: Sketch[];
  isFinal?: boolean;
  /** Whether to crop a photograph to the sketches. */
  isClose?: boolean;
  /** Drawn on top, in the item's pixels. */
  children?: ReactNode;
  /** Needed if the children are controls. */
  label?: string;
}

/** A photograph is shown whole, and a shape alone fills the frame. */
export function SketchPicture({ item, sketches, isFinal, isClose, children, label }: Props) {
  const boxes =
    item.has_preview && !isClose
      ? [[0, 0, item.width, item.height]]
      : sketches.map(({ box }) => box);
  const left = Math.min(...boxes.map((box) => box[0]));
  const top = Math.min(...boxes.map((box) => box[1]));
  const width = Math.max(...boxes.map((box) => box[0] + box[2])) - left;
  const height = Math.max(...boxes.map((box) => box[1] + box[3])) - top;
  return (
    <svg
      className={item.has_preview ? "sketch photograph" : "sketch"}
      data-final={isFinal}
      data-close={isClose}
      viewBox={`${left - 0.5} ${top - 0.5} ${width} ${height}`}
      aria-hidden={!label}
      aria-label={label}
    >
      {item.has_preview && (
        <image
          href={`${SITE}/api/v1/items/${item.id}/preview`}
          x={-0.5}
          y={-0.5}
          width={item.width}
          height={item.height}
        />
      )}
      {[...new Set(sketches.map(({ outline }) => outline))].map((outline) => (
        <path key={outline} className="outline" d={outline} />
      ))}
      <path className="skeleton" d={sketches.map((sketch) => sketch.skeleton).join("")} />
      {children}
    </svg>
  );
}
