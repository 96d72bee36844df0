/** The grid's commands. The help dialog lists them. */

import { COMMANDS as PRUNING_COMMANDS } from "../pruning/commands";
import { flagIn } from "../pruning/model/objection";
import {
  type Command,
  type DialogName,
  repeatingCommand,
  singleCommand,
  TASK_COMMANDS,
  VIEW_COMMANDS,
} from "../shared/controls";
import type { GridFlow } from "./model/gridFlow";
import type { Screen } from "./model/screen";
import type { Tile } from "./model/tile";

export interface GridControls {
  flow: GridFlow;
  screen: Screen;
  columns: number;
  confirm(): void;
  /** Gives the current tile the browser's focus, which shows the numbers of its ends. */
  focusCurrent(): void;
  openDialog(dialog: DialogName): void;
  openMenu(tile: Tile): void;
}

type Run = Command<GridControls>["run"];

const [single, repeating] = [singleCommand<GridControls>, repeatingCommand<GridControls>];

/** A command with the label and the keys that it has in the editor. */
const asInEditor = (command: Command<never>, run: Run) => ({ ...command, run });

const onCurrent =
  (run: (tile: Tile, controls: GridControls) => void): Run =>
  (c) =>
    c.screen.current && run(c.screen.current, c);

const withFocus =
  (run: Run): Run =>
  (c, direction) => {
    if (!c.screen.current && !direction) c.screen.move(0);
    run(c, direction);
    c.focusCurrent();
  };

function toggleFlag(tile: Tile, { screen, openDialog }: GridControls): void {
  const { objection } = tile.target;
  if (tile.task.leaving?.kind === "flag") screen.leave(tile, undefined);
  else if (!tile.isEditable) return;
  else if (flagIn(objection)) tile.editor().object(undefined);
  else if (tile.canBeFlagged) {
    // The dialog flags the target that the task's editor is turned to.
    tile.editor();
    openDialog("flag");
  }
}

const stepLadder = (direction: -1 | 1) =>
  onCurrent((tile) => tile.isEditable && tile.editor().stepLadder(direction));

const toggleNumbered = (number: number) =>
  single(
    "Remove or add the branch with this number",
    [String(number)],
    withFocus(({ screen }) => screen.toggleEnd(screen.current?.ends[number - 1])),
  );

export const GROUPS = {
  Screen: {
    confirm: single("Confirm the screen", ["Enter"], (c) => c.confirm()),
    previous: single("Previous screen", ["p"], (c) => c.flow.goBack()),
    undo: asInEditor(VIEW_COMMANDS.undo, (c) => c.screen.undo()),
    redo: asInEditor(VIEW_COMMANDS.redo, (c) => c.screen.redo()),
    earlier: asInEditor(TASK_COMMANDS.earlier, (c) => c.openDialog("earlier")),
    help: asInEditor(TASK_COMMANDS.help, (c) => c.openDialog("help")),
  },
  Branches: {
    move: repeating(
      "Choose a tile",
      ["Arrow"],
      withFocus((c, [dx, dy] = [0, 0]) => c.screen.move(dx + dy * c.columns)),
    ),
    first: { ...toggleNumbered(1), label: "Remove or add the branch with a number, from 1 to 9" },
    nextEnd: repeating(
      "Choose the next branch",
      [".", "Shift+ArrowRight"],
      withFocus((c) => c.screen.chooseEnd(1)),
    ),
    lastEnd: repeating(
      "Choose the previous branch",
      [",", "Shift+ArrowLeft"],
      withFocus((c) => c.screen.chooseEnd(-1)),
    ),
    toggle: single("Remove or add the chosen branch", [" ", "x", "Delete"], ({ screen }) =>
      screen.toggleEnd(screen.chosenEnd),
    ),
  },
  "The tile that is chosen or pointed at": {
    richer: asInEditor(PRUNING_COMMANDS.richer, stepLadder(-1)),
    simpler: asInEditor(PRUNING_COMMANDS.simpler, stepLadder(1)),
    open: single(
      "Open it in the editor",
      ["o"],
      onCurrent((tile, c) => c.flow.openInEditor(tile)),
    ),
    unusable: single(
      "Unusable",
      ["q"],
      onCurrent((tile, c) => c.screen.toggleUnusable(tile)),
    ),
    flag: asInEditor(TASK_COMMANDS.flag, onCurrent(toggleFlag)),
    skip: asInEditor(
      TASK_COMMANDS.skip,
      onCurrent((tile, c) => c.screen.toggleSkip(tile)),
    ),
  },
};

export const COMMANDS = {
  ...GROUPS.Screen,
  ...GROUPS.Branches,
  ...GROUPS["The tile that is chosen or pointed at"],
  ...Object.fromEntries([2, 3, 4, 5, 6, 7, 8, 9].map((n) => [n, toggleNumbered(n)])),
};
