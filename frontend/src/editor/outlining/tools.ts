/** Each tool turns pointer events into calls on the outliner, with no DOM involved. */

import type { PointerInfo, Tool } from "../shared/pointer";
import { boxAround, distance, type ShapePoint } from "../shared/points";
import type { Assistant } from "./assistant";
import { smallestAt } from "./model/clicks";
import { deleteHandle, insertHandle, movedTarget } from "./model/handleEdits";
import type { Outliner, ProposedRegion } from "./model/outliner";
import { handleNear } from "./model/polygon";
import { brushStroke } from "./model/region";
import type { Target } from "./model/scene";

export type ToolName = "adjust" | "include" | "exclude" | "polygon" | "brush" | "eraser" | "move";

/** With the other two tools, the arrow keys move a handle or the picture. */
export const usesCrosshair = (tool: string) => tool !== "adjust" && tool !== "move";

/** A target comes before any proposal beneath it. */
function under(
  { scene, openProposals }: Outliner,
  point: ShapePoint,
): Target | ProposedRegion | undefined {
  return smallestAt(scene.targets, point) ?? smallestAt(openProposals, point);
}

function follow(outliner: Outliner, { point }: PointerInfo): void {
  outliner.point(point);
}

function keepTarget(outliner: Outliner): void {
  const { gesture, handle } = outliner;
  if (!gesture || !("target" in gesture)) return;
  outliner.put(gesture.target);
  if (gesture.target.region.area) outliner.set({ handle });
}

function adjustTool(): Tool<Outliner> {
  // A double click deletes a handle, but not one that its own first half has inserted.
  let wasOnHandle = false;
  return {
    hover(outliner, { point }) {
      const found = under(outliner, point);
      if (found && "score" in found) outliner.pointAt(found);
    },
    click(outliner, { point, reach }) {
      const [handle, found] = [handleNear(outliner.polygon, point, reach), under(outliner, point)];
      wasOnHandle = handle !== undefined;
      if (handle) outliner.set({ handle });
      else if (insertHandle(outliner, point, reach / 2)) return;
      else if (!found) outliner.cancel();
      else if ("score" in found) outliner.accept(found);
      else outliner.activate(found.key);
    },
    doubleClick(outliner) {
      if (wasOnHandle && outliner.handle) deleteHandle(outliner, outliner.handle);
    },
    grabs(outliner, { point, reach }) {
      const handle = handleNear(outliner.polygon, point, reach);
      if (handle) outliner.set({ handle });
      return handle !== undefined || insertHandle(outliner, point, reach / 2);
    },
    drag(outliner, _, { point }) {
      const { handle } = outliner;
      if (!handle) return;
      outliner.set({ gesture: { target: movedTarget(outliner, handle, point), last: point } });
    },
    drop: keepTarget,
  };
}

export const polygon: Tool<Outliner> = {
  hover: follow,
  click(outliner, { point, reach, isShifted }) {
    const { corners } = outliner;
    const isAt = (corner?: ShapePoint) => corner && distance(corner, point) <= reach / 2;
    if (corners.length > 2 && isAt(corners[0])) outliner.closePolygon({ cuts: isShifted });
    else if (!isAt(corners.at(-1))) outliner.setCorners([...corners, point]);
  },
  doubleClick(outliner, { isShifted }) {
    if (outliner.corners.length > 2) outliner.closePolygon({ cuts: isShifted });
  },
};

export function paintTool(adds: boolean): Tool<Outliner> {
  function paint(outliner: Outliner, start: ShapePoint, { point, isShifted }: PointerInfo) {
    const { gesture, active, size, brush } = outliner;
    const stroke = brushStroke(
      size,
      gesture && "last" in gesture ? gesture.last : start,
      point,
      brush,
    );
    const before = active?.region ?? outliner.blank();
    const region = adds === isShifted ? before.minus(stroke) : before.plus(stroke);
    outliner.set({ gesture: { target: outliner.reshaped(region), last: point }, cursor: point });
  }
  return {
    hover: follow,
    click(outliner, at) {
      paint(outliner, at.point, at);
      keepTarget(outliner);
    },
    drag: paint,
    drop: keepTarget,
  };
}

function clickTool(assistant: Assistant, includes: boolean): Tool<Outliner> {
  return {
    click(outliner, { point, isShifted }) {
      const { width, height } = outliner.size;
      if (point.x < -0.5 || point.y < -0.5 || point.x > width || point.y > height) return;
      assistant.click({ point, isInside: includes !== isShifted });
    },
    doubleClick() {}, // its first click has asked the model already
    drag(outliner, start, { point }) {
      outliner.set({ gesture: { box: boxAround([start, point]) } });
    },
    drop(outliner) {
      const { gesture } = outliner;
      outliner.abortDrag();
      if (!gesture || !("box" in gesture)) return;
      const { left, top, right, bottom } = gesture.box;
      if (left < right && top < bottom) assistant.click(gesture);
      else outliner.warn("A box needs both a width and a height.");
    },
  };
}

export function toolsWith(assistant: Assistant): Record<ToolName, Tool<Outliner>> {
  return {
    adjust: adjustTool(),
    include: clickTool(assistant, true),
    exclude: clickTool(assistant, false),
    polygon,
    brush: paintTool(true),
    eraser: paintTool(false),
    move: {},
  };
}
