/** One target, cropped to its box and drawn from its axis, so that a small one is exact too. */

import { type ComponentProps, type ReactNode, useMemo } from "react";
import type { Sketch } from "../../../api/schema";
import type { TargetGeometry } from "../../../editor/pruning/geometry/targetGeometry";
import { markupPaths, outlinePath, skeletonPath } from "../../../editor/pruning/pictures/svgPaths";
import { LABEL_COLOURS } from "../../../editor/shared/canvas/palette";
import { SketchPicture } from "../../../ui/SketchPicture";
import { type Rectangle, rectangleAround } from "../../../ui/tiles/crop";
import type { Verdict } from "./candidates";

interface Props
  extends Pick<ComponentProps<typeof SketchPicture>, "item" | "isFinal" | "label" | "pictureUrl"> {
  geometry: TargetGeometry;
  verdict?: Verdict | null;
  /** The dataset's labels for strands. */
  labels?: string[];
  /** Further parts of the picture that must be in view. */
  including?: Rectangle[];
  children?: ReactNode;
}

export function TargetPicture(props: Props) {
  const { geometry, verdict, labels = [], including = [], children, ...picture } = props;
  const outline = useMemo(() => outlinePath(geometry), [geometry]);
  const drawn = useMemo(
    () =>
      verdict && !verdict.unusable
        ? { skeleton: skeletonPath(geometry, verdict), ...markupPaths(geometry, verdict) }
        : undefined,
    [geometry, verdict],
  );
  // A contour runs along the sides of pixels, and a sketch's box counts whole pixels.
  const { left, top, right, bottom } = geometry.box;
  const targetBox: Rectangle = [left + 0.5, top + 0.5, right - left, bottom - top];
  const box: Sketch["box"] = [...rectangleAround([targetBox, ...including])];
  return (
    <SketchPicture
      {...picture}
      sketches={[{ box, outline, skeleton: drawn?.skeleton ?? "" }]}
      isClose
    >
      {drawn?.labels.map(([label, path]) => (
        <path
          key={label}
          className="layer labelled"
          d={path}
          style={{ stroke: LABEL_COLOURS[labels.indexOf(label)] }}
        />
      ))}
      {drawn?.crossings && <path className="layer dots crossing-rims" d={drawn.crossings} />}
      {drawn?.crossings && <path className="layer dots crossings" d={drawn.crossings} />}
      {drawn?.roots && <path className="layer dots roots" d={drawn.roots} />}
      {verdict?.unusable && (
        <path
          className="layer struck"
          d={`M${left} ${top} ${right} ${bottom}M${left} ${bottom} ${right} ${top}`}
        />
      )}
      {children}
    </SketchPicture>
  );
}
