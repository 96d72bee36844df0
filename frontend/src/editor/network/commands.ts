/** The commands of the editor for a network or a tree. The help dialog lists them. */

import { COMMANDS, type PruneControls, reveal } from "../pruning/commands";
import {
  type Command,
  orPan,
  repeatingCommand,
  singleCommand,
  TASK_COMMANDS,
  VIEW_COMMANDS,
} from "../shared/controls";
import type { NetworkEditor } from "./model/networkEditor";

export interface NetworkControls extends PruneControls {
  editor: NetworkEditor;
}

type Handler = Command<NetworkControls>["run"];

const CLOSE_UP_RADII = 14; // shown to each side of a doubtful node
const CLOSE_UP_PIXELS = 30;

function goToDoubt(direction: -1 | 1): Handler {
  return ({ editor, viewport, chooseTool }) => {
    const node = editor.stepDoubt(direction);
    if (node === undefined) return;
    const { axis } = editor.target.geometry;
    chooseTool(node < axis.tipCount ? "root" : "crossing");
    editor.chooseNode(node);
    const [{ segment }] = axis.incident[node];
    const radius = axis.radius(axis.stored.offsets[segment] + (axis.steps(segment) >> 1));
    viewport.zoomTo(axis.nodes[node], CLOSE_UP_RADII * radius + CLOSE_UP_PIXELS);
  };
}

/** The arrow keys step only through what is in view, because a network has too many branches. */
function stepChoice(direction: -1 | 1, extend = false): Handler {
  return orPan((c: NetworkControls) => {
    const visibleBox = c.viewport.visible;
    if (c.tool === "select") c.editor.selectNext(direction, { extend, visibleBox });
    else c.editor.stepNode(c.tool === "root" ? "tips" : "editableJunctions", direction, visibleBox);
    reveal(c);
  });
}

const [single, repeating] = [singleCommand<NetworkControls>, repeatingCommand<NetworkControls>];

export const LABEL_COMMANDS = Array.from({ length: 9 }, (_, index) =>
  single(`Label ${index + 1}`, [`${index + 1}`], (c) => c.editor.label(index)),
);

export const NETWORK_GROUPS = {
  "Crossings and roots": {
    nextDoubt: repeating("Next doubtful place", ["n"], goToDoubt(1)),
    lastDoubt: repeating("Previous doubtful place", ["b"], goToDoubt(-1)),
    change: single("Change the chosen junction or root", [" "], (c) => c.editor.changeNode()),
    crossing: single("Mark crossings", ["c"], (c) => c.chooseTool("crossing")),
    root: single("Set a tree's root", ["r"], (c) => c.editor.isTree && c.chooseTool("root")),
    toggleCrossing: single("Make two selected branches one strand", ["j"], (c) =>
      c.editor.toggleCrossing(),
    ),
  },
  Branches: {
    nextBranch: repeating(
      "Choose the next branch or junction in view",
      ["ArrowRight"],
      stepChoice(1),
    ),
    lastBranch: repeating("Choose the previous branch or junction", ["ArrowLeft"], stepChoice(-1)),
    alsoNext: repeating("Also select the next branch", ["Shift+ArrowRight"], stepChoice(1, true)),
    alsoLast: repeating(
      "Also select the previous branch",
      ["Shift+ArrowLeft"],
      stepChoice(-1, true),
    ),
    prune: { ...COMMANDS.prune, label: "Prune a branch, or cut it out of its loop" },
    nextTip: COMMANDS.nextTip,
    lastTip: COMMANDS.lastTip,
    grow: COMMANDS.grow,
    richer: COMMANDS.richer,
    simpler: COMMANDS.simpler,
  },
  "Tools and view": { select: COMMANDS.select, ...VIEW_COMMANDS, view: COMMANDS.view },
  Item: { ...TASK_COMMANDS, unusable: COMMANDS.unusable, nextTarget: COMMANDS.nextTarget },
};

export const NETWORK_COMMANDS = {
  ...NETWORK_GROUPS["Crossings and roots"],
  ...NETWORK_GROUPS.Branches,
  ...NETWORK_GROUPS["Tools and view"],
  ...NETWORK_GROUPS.Item,
  ...Object.fromEntries(LABEL_COMMANDS.map((command) => [command.label, command])),
};
