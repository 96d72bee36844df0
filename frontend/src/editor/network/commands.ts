/** What a key or a button can do in a network or a tree. The help sheet lists these. */

import { COMMANDS, type PruneControls, reveal } from "../pruning/commands";
import { type Command, held, ITEM, once, orPanning, VIEW } from "../shared/controls";
import type { NetworkEditor } from "./model/networkEditor";

export interface NetworkControls extends PruneControls {
  editor: NetworkEditor;
}

type Run = Command<NetworkControls>["run"];

const CLOSE_UP_RADII = 14; // to each side of a place
const CLOSE_UP_PIXELS = 30;

function walk(direction: -1 | 1): Run {
  return ({ editor, viewport, chooseTool }) => {
    const node = editor.walkOn(direction);
    if (node === undefined) return;
    const { axis } = editor.target.geometry;
    chooseTool(node < axis.tipCount ? "root" : "crossing");
    editor.choosePlace(node);
    const [{ segment }] = axis.around[node];
    const radius = axis.radius(axis.stored.offsets[segment] + (axis.steps(segment) >> 1));
    viewport.closeIn(axis.nodes[node], CLOSE_UP_RADII * radius + CLOSE_UP_PIXELS);
  };
}

/** Only what is in sight, since a network has too much to go round. */
function stepChoice(direction: -1 | 1, extend = false): Run {
  return orPanning((c: NetworkControls) => {
    const sight = c.viewport.visible;
    if (c.tool === "select") c.editor.selectNext(direction, { extend, sight });
    else c.editor.stepPlace(c.tool === "root" ? "tips" : "places", direction, sight);
    reveal(c);
  });
}

const [one, repeated] = [once<NetworkControls>, held<NetworkControls>];

export const LABEL_COMMANDS = Array.from({ length: 9 }, (_, index) =>
  one(`Label ${index + 1}`, [`${index + 1}`], (c) => c.editor.label(index)),
);

export const NETWORK_GROUPS = {
  "Crossings and roots": {
    nextDoubt: repeated("Next doubtful place", ["n"], walk(1)),
    lastDoubt: repeated("The one before", ["b"], walk(-1)),
    change: one("Change the chosen place", [" "], (c) => c.editor.changePlace()),
    crossing: one("Mark crossings", ["c"], (c) => c.chooseTool("crossing")),
    root: one("Set a tree's root", ["r"], (c) => c.editor.isTree && c.chooseTool("root")),
    pass: one("Make two selected branches one strand", ["j"], (c) => c.editor.pass()),
  },
  Branches: {
    nextBranch: repeated("Choose the next in sight", ["ArrowRight"], stepChoice(1)),
    lastBranch: repeated("Choose the one before", ["ArrowLeft"], stepChoice(-1)),
    alsoNext: repeated("Select the next one too", ["Shift+ArrowRight"], stepChoice(1, true)),
    alsoLast: repeated("Select the one before too", ["Shift+ArrowLeft"], stepChoice(-1, true)),
    prune: { ...COMMANDS.prune, label: "Prune, or cut out of its loop" },
    nextTip: COMMANDS.nextTip,
    lastTip: COMMANDS.lastTip,
    grow: COMMANDS.grow,
    richer: COMMANDS.richer,
    simpler: COMMANDS.simpler,
  },
  "Tools and view": { select: COMMANDS.select, ...VIEW, view: COMMANDS.view },
  Item: { ...ITEM, nextTarget: COMMANDS.nextTarget },
};

export const NETWORK_COMMANDS = {
  ...NETWORK_GROUPS["Crossings and roots"],
  ...NETWORK_GROUPS.Branches,
  ...NETWORK_GROUPS["Tools and view"],
  ...NETWORK_GROUPS.Item,
  ...Object.fromEntries(LABEL_COMMANDS.map((command) => [command.label, command])),
};
