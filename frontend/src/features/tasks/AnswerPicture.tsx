/** A person's skeleton or outlines, to know an answer by or to choose between two. */

import { memo, type ReactNode, useMemo } from "react";
import type { TaskView, VersionedAnswer } from "../../api/schema";
import { contoursOf } from "../../editor/outlining/model/contours";
import { Region } from "../../editor/outlining/model/region";
import { fromRle } from "../../editor/outlining/model/rle";
import { TargetGeometry } from "../../editor/pruning/geometry/targetGeometry";
import type { Choice } from "../../editor/pruning/model/markup";
import {
  labelDifference,
  markupDifference,
  outlinePath,
  pathsByWeight,
} from "../../editor/pruning/pictures/svgPaths";
import { LABEL_COLOURS } from "../../editor/shared/canvas/palette";
import { ErrorBoundary } from "../../ui/ErrorBoundary";
import { pictureUrl } from "./requests";

interface Props {
  task: TaskView;
  answer: VersionedAnswer | null;
  /** What this one lacks is marked. */
  other?: VersionedAnswer | null;
  /** Without it the picture is only an ornament of the text beside it. */
  label?: string;
}

export const AnswerPicture = memo(function AnswerPicture(props: Props) {
  return (
    <ErrorBoundary resetKey={props.answer} fallback={() => <span className="sketch blank" />}>
      {props.task.kind === "outline" ? <Outlines {...props} /> : <Skeletons {...props} />}
    </ErrorBoundary>
  );
});

function Skeletons({ task, answer, other, label }: Props) {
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
    <Frame task={task} viewBox={`${left} ${top} ${right - left} ${bottom - top}`} label={label}>
      {task.targets.map(({ id, suggested, markup }, index) => {
        const geometry = geometries[index];
        const choiceIn = (given?: VersionedAnswer | null): Choice | undefined =>
          given?.targets?.find((target) => target.id === id);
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
    </Frame>
  );
}

function Outlines({ task, answer, other, label }: Props) {
  const { width, height } = task.item;
  const [targets, alone] = useMemo(() => {
    const regionsOf = (given: VersionedAnswer | null) =>
      given?.outlines?.map(({ shape }) => fromRle(shape)) ?? [];
    const union = (regions: Region[]) =>
      regions.reduce((all, region) => all.plus(region), new Region({ width, height }));
    const pathOf = (region: Region) => outlinePath({ contours: contoursOf(region) });
    const regions = regionsOf(answer);
    return [
      regions.map(pathOf),
      other ? pathOf(union(regions).minus(union(regionsOf(other)))) : "",
    ];
  }, [answer, other, width, height]);
  return (
    <Frame task={task} viewBox={`-0.5 -0.5 ${width} ${height}`} label={label}>
      {[...new Set(targets)].map((path) => (
        <path key={path} className="outline line" d={path} />
      ))}
      <path className="outline line alone" d={alone} />
    </Frame>
  );
}

function Frame(props: { task: TaskView; viewBox: string; label?: string; children: ReactNode }) {
  const { id, item } = props.task;
  return (
    <svg
      className="sketch answer-picture"
      data-photograph={item.is_photograph}
      viewBox={props.viewBox}
      role="img"
      aria-hidden={!props.label}
      aria-label={props.label}
    >
      {item.is_photograph && (
        <image href={pictureUrl(id)} x={-0.5} y={-0.5} width={item.width} height={item.height} />
      )}
      {props.children}
    </svg>
  );
}
