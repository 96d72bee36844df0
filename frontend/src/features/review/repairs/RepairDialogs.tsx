/** Dialogs that confirm a repair or its undoing, since votes on the old shape stop counting. */

import { useMemo } from "react";
import type { FlawView, ItemView, TargetView } from "../../../api/schema";
import { cornersOf } from "../../../editor/pruning/geometry/contours";
import { unpackAxis } from "../../../editor/pruning/geometry/packedAxis";
import { outlinePath } from "../../../editor/pruning/pictures/svgPaths";
import { ConfirmDialog } from "../../../ui/dialogs/ConfirmDialog";
import { plural } from "../../../ui/format";
import { SketchPicture } from "../../../ui/SketchPicture";
import { contoursWithout, describeWorkAtStake } from "./repairs";

interface Props {
  item: ItemView;
  onConfirm(): void;
  onClose(): void;
}

export function describeRepair({ kind, area }: FlawView): string {
  return `${kind === "hole" ? "Fill this hole" : "Drop this part"} of ${plural(area, "pixel")}`;
}

interface RepairProps extends Props {
  target: TargetView;
  flaw: FlawView;
  isStudy: boolean;
}

export function RepairDialog({ item, target, flaw, isStudy, ...answers }: RepairProps) {
  const [before, after] = useMemo(() => {
    const now = unpackAxis(target.axis).outline.map(cornersOf);
    return [now, contoursWithout(now, flaw.point)].map((contours) => [
      { ...target.sketch, outline: outlinePath({ contours }), skeleton: "" },
    ]);
  }, [target, flaw]);
  const work = describeWorkAtStake(item);
  const action = flaw.kind === "hole" ? "Fill the hole" : "Drop the part";
  return (
    <ConfirmDialog title={`${describeRepair(flaw)}?`} action={action} {...answers}>
      <div className="before-after">
        <figure>
          <SketchPicture item={item} sketches={before} isClose>
            <g className="flaw">
              <path d={flaw.outline} />
            </g>
          </SketchPicture>
          <figcaption>Now</figcaption>
        </figure>
        <figure>
          <SketchPicture item={item} sketches={after} isClose />
          <figcaption>After the repair</figcaption>
        </figure>
      </div>
      {work ? (
        <>
          <p className="warning">The changed shape needs new votes: {work} will stop counting.</p>
          <p className="muted">
            {item.repair_count
              ? "Nothing is deleted. To make that work count again, choose Undo, which takes back every repair, and then repeat the earlier repairs."
              : "Nothing is deleted. If you undo the repair, that work counts again."}
          </p>
        </>
      ) : (
        <p className="muted">
          {isStudy
            ? "Participants must pick again for this shape in the current round. Finished rounds keep their picks, and you can undo this."
            : "It has no vote or review yet, and you can undo this."}
        </p>
      )}
    </ConfirmDialog>
  );
}

export function UndoRepairsDialog({ item, ...answers }: Props) {
  const repairs = plural(item.repair_count, "repair");
  return (
    <ConfirmDialog title={`Undo ${repairs}?`} action="Undo" {...answers}>
      <p className="warning">
        The repaired shape has been worked on: {describeWorkAtStake(item)} will stop counting.
      </p>
      <p className="muted">
        The earlier shape gets back any votes, review and gold mark that it had. The work on the
        repaired shape counts again if you repeat the same repairs.
      </p>
    </ConfirmDialog>
  );
}
