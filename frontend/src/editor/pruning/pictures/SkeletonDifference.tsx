/** Draws a person's skeleton over another skeleton of the same item. */

import { useMemo } from "react";
import type { TaskView } from "../../../api/schema";
import { pictureUrl } from "../../../features/tasks/requests";
import { TargetGeometry } from "../geometry/targetGeometry";
import type { Choice } from "../model/markup";
import { labelDifference, markupDifference, outlinePath, pathsByWeight } from "./svgPaths";

// The layers are in the order of their weights: the person's skeleton has 1, and the other has 2.
const LAYERS = ["extra", "missing", "both"] as const;

interface Props {
  task: TaskView;
  /** One choice for each target. */
  mine: Choice[];
  other: Choice[];
  label: string;
}

export function SkeletonDifference({ task, mine, other, label }: Props) {
  const geometries = useMemo(
    () => task.targets.map(({ axis }) => new TargetGeometry(axis)),
    [task],
  );
  const boxes = geometries.map(({ box }) => box);
  const [left, top] = [Math.min(...boxes.map((b) => b.left)), Math.min(...boxes.map((b) => b.top))];
  const width = Math.max(...boxes.map((b) => b.right)) - left;
  const height = Math.max(...boxes.map((b) => b.bottom)) - top;
  const paths = geometries.map((geometry, index) =>
    pathsByWeight(geometry, [mine[index], other[index]], [1, 2]),
  );
  const relabelled = geometries.flatMap((geometry, index) => [
    labelDifference(geometry, mine[index], other[index]),
    labelDifference(geometry, other[index], mine[index]),
  ]);
  const { is_photograph, ...size } = task.item;
  return (
    <svg
      className="sketch"
      viewBox={`${left} ${top} ${width} ${height}`}
      role="img"
      aria-label={label}
    >
      {is_photograph && (
        <image
          href={pictureUrl(task.id)}
          x={-0.5}
          y={-0.5}
          width={size.width}
          height={size.height}
        />
      )}
      {geometries.map((geometry, index) => (
        <path
          key={task.targets[index].id}
          className="outline"
          d={outlinePath(geometry)}
          opacity={is_photograph ? 0.6 : 1}
        />
      ))}
      {LAYERS.map((layer, index) => (
        <path
          key={layer}
          className="layer"
          data-layer={layer}
          d={paths.map((weighed) => weighed[index + 1]).join("")}
        />
      ))}
      <path className="layer" data-layer="label" d={relabelled.join("")} />
      {geometries.flatMap((geometry, index) =>
        markupDifference(geometry, mine[index], other[index]).map(
          (path, side) =>
            path && (
              <path
                key={`${task.targets[index].id} ${LAYERS[side]}`}
                className="layer dots"
                data-layer={LAYERS[side]}
                d={path}
              />
            ),
        ),
      )}
    </svg>
  );
}

interface LegendProps {
  task: TaskView;
  /** The name of the other skeleton, such as "Gold". */
  other: string;
  /** Whether to say what the person should have done. */
  advises?: boolean;
}

export function DifferenceLegend({ task: { structure, labels }, other, advises }: LegendProps) {
  const isShape = structure === "shape";
  const advice = (text: string) => (advises ? `: ${text}` : "");
  const mark = structure === "tree" ? "Root or junction" : "Junction";
  const entries = [
    { layer: "extra", text: `Yours only${advice(isShape ? "prune it" : "prune or cut it")}` },
    { layer: "missing", text: `${other} only${advice("keep it")}` },
    { layer: "both", text: "In both" },
    !isShape && { layer: "extra", text: `${mark} marked in yours only`, isDot: true },
    !isShape && {
      layer: "missing",
      text: `${mark} marked in the ${other.toLowerCase()} only`,
      isDot: true,
    },
    labels.length > 0 && { layer: "label", text: "The labels differ" },
  ].filter((entry) => entry !== false);
  return (
    <ul className="legend difference">
      {entries.map(({ layer, text, isDot }) => (
        <li key={text}>
          <span className={isDot ? "dot" : "line"} data-layer={layer} /> {text}
        </li>
      ))}
    </ul>
  );
}
