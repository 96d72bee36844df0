/** The commands of the tools that fix a shape. The help dialog lists them. */

import type { PruneControls } from "../pruning/commands";
import { type Command, repeatingCommand, singleCommand } from "../shared/controls";
import { type CrosshairContext, clickCrosshair, moveCrosshair } from "../shared/crosshair";
import type { Help } from "../shared/taskKind";
import type { Fixer } from "./model/fixer";
import type { FixTool } from "./model/strokes";
import { FIX_TOOLS, isFixTool } from "./tools";

type Handler = Command<PruneControls>["run"];

const [single, repeating] = [singleCommand<PruneControls>, repeatingCommand<PruneControls>];

export function crosshairOf({ fixer, viewport, tool }: PruneControls): CrosshairContext<Fixer> {
  return { editor: fixer, viewport, handler: isFixTool(tool) ? FIX_TOOLS[tool] : {} };
}

function choose(tool: FixTool): Handler {
  return ({ fixer, chooseTool }) => {
    abandon(fixer);
    chooseTool(tool);
  };
}

function move(drags: boolean): Handler {
  return (c, direction = [0, 0]) => moveCrosshair(crosshairOf(c), direction, drags);
}

/** Escape first ends a drag or a bridge that was begun, and then puts the tools away. */
function leave({ fixer, chooseTool }: PruneControls): void {
  if (!(fixer.gesture || fixer.tracer?.anchor)) chooseTool("select");
  abandon(fixer);
}

function abandon(fixer: Fixer): void {
  fixer.abortDrag();
  fixer.set({ failure: undefined });
}

/** These work wherever the task may fix. */
export const FIX_COMMANDS = {
  knife: single("Knife: part what touches", ["k"], choose("knife")),
  bridge: single("Bridge: join across what hides the shape", ["l"], choose("bridge")),
  fill: single("Fill a hole", ["o"], choose("fill")),
  drop: single("Drop a part", ["d"], choose("drop")),
  narrower: single("Make the last bridge narrower", ["["], (c) => c.fixer.resizeBridge(-1)),
  wider: single("Make the last bridge wider", ["]"], (c) => c.fixer.resizeBridge(1)),
};

/** While one of the tools is chosen, these take the place of the editor's own. */
export const FIX_TOOL_COMMANDS = {
  moveCrosshair: repeating("With these tools: move the crosshair", ["Arrow"], move(false)),
  dragCrosshair: repeating("Draw a cut or a bridge", ["Shift+Arrow"], move(true)),
  straight: single("Draw the bridge straight, or along the strand", ["x"], (c) =>
    c.fixer.toggleStraight(),
  ),
  clickCrosshair: single("Click at the crosshair", [" "], (c) =>
    clickCrosshair(crosshairOf(c), false),
  ),
  leaveFixing: single("Back to pruning", ["Escape"], leave),
};

export const OPEN_FIX_TOOLS = single("Fix the shape", FIX_COMMANDS.knife.keys, (c) =>
  isFixTool(c.tool) ? leave(c) : FIX_COMMANDS.knife.run(c),
);

export function withFixingHelp(help: Help): Help {
  return {
    ...help,
    terms: [
      ...help.terms,
      [
        "Fix",
        "A change to a shape that no pruning can put right, such as two legs that touch. If others have worked on that shape, it becomes a fix proposal, on which a manager decides.",
      ],
    ],
    gestures: [
      ...help.gestures,
      ["With the knife, drag between two parts that touch", "Parts them."],
      ["With the bridge, drag from one part to the other", "Joins them."],
      ["On a photograph of strands, hold Shift with the bridge", "Draws it straight."],
      ["With Fill or Drop, click a hole or a part", "Fills the hole, or drops the part."],
    ],
    commandGroups: {
      ...help.commandGroups,
      "Fixing the shape": { ...FIX_COMMANDS, ...FIX_TOOL_COMMANDS },
    },
  };
}
