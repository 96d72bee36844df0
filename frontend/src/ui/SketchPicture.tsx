import type { ReactNode } from "react";
import { SITE } from "../api/client";
import type { ItemSummary, Sketch } from "../api/schema";
import { cropAround, type Rectangle, rectangleAround } from "./tiles/crop";

interface Props {
  item: Pick<ItemSummary, "id" | "width" | "height" | "has_preview">;
  sketches: Sketch[];
  isFinal?: boolean;
  /** Whether to crop the picture to the sketches. A photograph then has all its pixels. */
  isClose?: boolean;
  /** The photograph of a close view, if it is not shown as it is stored. */
  pictureUrl?: string;
  /** Whether a photograph covers the frame, losing its sides, instead of fitting into it. */
  fills?: boolean;
  /** Drawn on top, in the item's pixels. */
  children?: ReactNode;
  /** Needed if the children are controls. */
  label?: string;
}

export const itemPictureUrl = (id: number) => `${SITE}/api/v1/items/${id}/picture`;

/** A photograph is shown whole, and a shape alone fills the frame. */
export function SketchPicture(props: Props) {
  const { item, sketches, isFinal, isClose, fills, children, label } = props;
  const { pictureUrl = itemPictureUrl(item.id) } = props;
  const box = rectangleAround(sketches.map((sketch) => sketch.box));
  const whole: Rectangle = item.has_preview ? [0, 0, item.width, item.height] : box;
  const [left, top, width, height] = isClose ? cropAround(box) : whole;
  return (
    <svg
      className={item.has_preview ? "sketch photograph" : "sketch"}
      data-final={isFinal}
      data-close={isClose}
      viewBox={`${left - 0.5} ${top - 0.5} ${width} ${height}`}
      preserveAspectRatio={fills && item.has_preview ? "xMidYMid slice" : undefined}
      aria-hidden={!label}
      aria-label={label}
    >
      {item.has_preview && (
        <image
          href={isClose ? pictureUrl : `${SITE}/api/v1/items/${item.id}/preview`}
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
