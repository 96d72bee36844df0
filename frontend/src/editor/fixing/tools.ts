/** Each fixing tool turns pointer events into calls on the fixer, with no DOM involved. */

import type { Tool } from "../shared/pointer";
import type { Fixer } from "./model/fixer";
import type { FixTool } from "./model/strokes";

const hover: Tool<Fixer>["hover"] = (fixer, { point }) => fixer.point(point);
const drop: Tool<Fixer>["drop"] = (fixer) => fixer.endDrag();

const clicking = (tool: FixTool): Tool<Fixer> => ({
  hover,
  click: (fixer, { point, reach }) => fixer.click(tool, point, reach),
  doubleClick() {}, // its first half has done the work
});

export const FIX_TOOLS: Record<FixTool, Tool<Fixer>> = {
  knife: { hover, drop, drag: (fixer, start, { point }) => fixer.dragKnife(start, point) },
  bridge: {
    hover: (fixer, at) => fixer.aimBridge(at),
    click: (fixer, at) => fixer.clickBridge(at),
    drag: (fixer, start, at) => fixer.dragBridge(start, at),
    drop,
  },
  fill: clicking("fill"),
  drop: clicking("drop"),
};

export const isFixTool = (tool: string): tool is FixTool => tool in FIX_TOOLS;
