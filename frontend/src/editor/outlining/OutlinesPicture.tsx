/** An answer's outlines as a small picture. */

import { useMemo } from "react";
import type { VersionedAnswer } from "../../api/schema";
import { outlinePath } from "../pruning/pictures/svgPaths";
import { PictureFrame } from "../shared/panels/PictureFrame";
import type { AnswerPictureProps } from "../shared/taskKind";
import { contoursOf } from "./model/contours";
import { Region } from "./model/region";
import { fromRle } from "./model/rle";

export function OutlinesPicture({ task, answer, other, label }: AnswerPictureProps) {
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
    <PictureFrame task={task} viewBox={`-0.5 -0.5 ${width} ${height}`} label={label}>
      {[...new Set(targets)].map((path) => (
        <path key={path} className="outline line" d={path} />
      ))}
      <path className="outline line alone" d={alone} />
    </PictureFrame>
  );
}
