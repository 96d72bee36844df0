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

/** Shows the node that `step` chooses from close up, with the tool that changes it. */
function goTo(step: (editor: NetworkEditor) => number | undefined): Handler {
  return ({ editor, viewport, chooseTool }) => {
    const node = step(editor);
    if (node === undefined) return;
    const [{ axis }, isForRoot] = [editor.target.geometry, editor.chosen?.isForRoot];
    chooseTool(isForRoot ? "root" : "crossing");
    editor.chooseNode(node, isForRoot);
    const [{ segment }] = axis.incident[node];
    const radius = axis.radius(axis.stored.offsets[segment] + (axis.steps(segment) >> 1));
    viewport.zoomTo(axis.nodes[node], CLOSE_UP_RADII * radius + CLOSE_UP_PIXELS);
  };
}

function goToCut({ editor, viewport, tool, chooseTool }: NetworkControls): void {
  if (tool !== "select") chooseTool("select");
  const node = editor.pointAtNextCut(viewport.visible);
  if (node !== undefined) viewport.reveal(editor.target.geometry.axis.nodes[node]);
}

function growOrRestore(c: NetworkControls): void {
  if (c.editor.pointedCut === undefined) COMMANDS.grow.run(c);
  else c.editor.restore(c.editor.pointedCut);
}

/** Escape also puts the crossing and root tools away, as it does the tools that fix a shape. */
function cancel({ editor, tool, chooseTool }: NetworkControls): void {
  if (tool === "crossing" || tool === "root") chooseTool("select");
  else editor.cancel();
}

/** The arrow keys step only through what is in view, because a network has too many branches. */
function stepChoice(direction: -1 | 1, extend = false): Handler {
  return orPan((c: NetworkControls) => {
    const visibleBox = c.viewport.visible;
    if (c.tool === "select") c.editor.selectNext(direction, { extend, visibleBox });
    else c.editor.stepNode(c.tool === "root", direction, visibleBox);
    reveal(c);
  });
}

const [single, repeating] = [singleCommand<NetworkControls>, repeatingCommand<NetworkControls>];

export const LABEL_COMMANDS = Array.from({ length: 9 }, (_, index) =>
  single(`Label ${index + 1}`, [`${index + 1}`], (c) => c.editor.label(index)),
);

export const NETWORK_GROUPS = {
  "Crossings and roots": {
    nextDoubt: repeating(
      "Next doubtful place",
      ["n"],
      goTo((editor) => editor.stepDoubt(1)),
    ),
    lastDoubt: repeating(
      "Previous doubtful place",
      ["b"],
      goTo((editor) => editor.stepDoubt(-1)),
    ),
    nextFault: repeating(
      "Next loop or loose part of a tree",
      ["w"],
      goTo((editor) => editor.stepFault()),
    ),
    change: single("Change the chosen junction or root", [" "], (c) => c.editor.changeNode()),
    crossing: single("Mark crossings", ["c"], (c) => c.chooseTool("crossing")),
    root: single("Set a tree's root", ["r"], (c) => c.editor.isTree && c.chooseTool("root")),
    oneStrand: single("Make two selected branches one strand", ["j"], (c) =>
      c.editor.joinSelection(),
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
    nextCut: repeating("Preview putting back the next cut branch", ["p"], goToCut),
    grow: single("Grow or put back the previewed branch", COMMANDS.grow.keys, growOrRestore),
    richer: COMMANDS.richer,
    simpler: COMMANDS.simpler,
  },
  "Tools and view": {
    select: COMMANDS.select,
    ...VIEW_COMMANDS,
    cancel: { ...VIEW_COMMANDS.cancel, label: "Cancel, or go back to pruning", run: cancel },
    view: COMMANDS.view,
  },
  Item: {
    ...TASK_COMMANDS,
    unusable: COMMANDS.unusable,
    nextTarget: COMMANDS.nextTarget,
    back: single("Back to tracing, if you traced it", ["m"], (c) => c.flow.backToOutline?.()),
  },
};

export const NETWORK_COMMANDS = {
  ...NETWORK_GROUPS["Crossings and roots"],
  ...NETWORK_GROUPS.Branches,
  ...NETWORK_GROUPS["Tools and view"],
  ...NETWORK_GROUPS.Item,
  ...Object.fromEntries(LABEL_COMMANDS.map((command) => [command.label, command])),
};
