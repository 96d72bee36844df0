/** An answer's skeletons as a small picture. */

import { useMemo } from "react";
import type { VersionedAnswer } from "../../../api/schema";
import { LABEL_COLOURS } from "../../shared/canvas/palette";
import { PictureFrame } from "../../shared/panels/PictureFrame";
import type { AnswerPictureProps } from "../../shared/taskKind";
import { TargetGeometry } from "../geometry/targetGeometry";
import type { Choice } from "../model/markup";
import { objectionIn } from "../model/objection";
import { labelDifference, markupDifference, outlinePath, pathsByWeight } from "./svgPaths";

export function SkeletonsPicture({ task, answer, other, label }: AnswerPictureProps) {
  const geometries = useMemo(
    () => task.targets.map(({ axis }) => new TargetGeometry(axis)),
    [task],
  );
  const [left, top] = (["left", "top"] as const).map((side) =>
    Math.min(...geometries.map(({ box }) => box[side])),
  );
  const [right, bottom] = (["right", "bottom"] as const).map((side) =>
    Math.max(...geometries.map(({ box }) => box[side])),
  );
  return (
    <PictureFrame
      task={task}
      viewBox={`${left} ${top} ${right - left} ${bottom - top}`}
      label={label}
    >
      {task.targets.map(({ id, suggested, markup }, index) => {
        const geometry = geometries[index];
        const choiceIn = (given?: VersionedAnswer | null): Choice | undefined => {
          const found = given?.targets?.find((target) => target.id === id);
          return found && (objectionIn(found) || found.abstains) ? { tips: [] } : found;
        };
        const shown = choiceIn(answer) ?? { tips: suggested, ...markup };
        const compared = choiceIn(other) ?? shown;
        const [, alone, , shared] = pathsByWeight(geometry, [shown, compared], [1, 2]);
        return (
          <g key={id}>
            <path className="outline" d={outlinePath(geometry)} />
            <path className="line" d={shared} />
            <path className="line alone" d={alone} />
            {Object.entries(shown.labels ?? {}).map(([name, segments]) => (
              <path
                key={name}
                className="line alone"
                style={{ stroke: LABEL_COLOURS[task.labels.indexOf(name)] }}
                d={labelDifference(geometry, { tips: [], labels: { [name]: segments } }, compared)}
              />
            ))}
            <path className="line alone dots" d={markupDifference(geometry, shown, compared)[0]} />
          </g>
        );
      })}
    </PictureFrame>
  );
}
