/** What can be said of a tile besides its skeleton. */

import { Ban, Flag, type LucideIcon, Maximize2, SkipForward, Undo2 } from "lucide-react";
import { Dialog } from "../../ui/dialogs/Dialog";
import { flagIn, isUnusable } from "../pruning/model/objection";
import type { Command } from "../shared/controls";
import { Key } from "../shared/panels/CommandButton";
import { COMMANDS, type GridControls } from "./commands";
import type { Tile } from "./model/tile";

interface Props {
  controls: GridControls;
  tile: Tile;
  onClose(): void;
}

export function TileMenu({ controls, tile, onClose }: Props) {
  const { task, target } = tile;
  const { item, targets, state } = task.work.task;
  const isOpen = state !== "submitted";
  function option(command: Command<GridControls>, Icon: LucideIcon, text: string) {
    function choose() {
      onClose();
      controls.screen.choose(tile);
      command.run(controls);
    }
    return (
      <button type="button" className="button" onClick={choose}>
        <Icon aria-hidden /> <span className="spacer">{text}</span> <Key of={command} />
      </button>
    );
  }
  const { objection } = target;
  const skip = targets.length > 1 ? "Skip the whole picture, with all its objects" : "Skip it";
  return (
    <Dialog title={[target.target.label, item.name].filter(Boolean).join(" in ")} onClose={onClose}>
      <div className="choices tile-menu">
        {option(COMMANDS.open, Maximize2, "Open it in the editor")}
        {task.leaving?.kind === "skip" && option(COMMANDS.skip, Undo2, "Do not skip it")}
        {(task.leaving?.kind === "flag" || flagIn(objection)) &&
          option(COMMANDS.flag, Undo2, "Take the flag back")}
        {tile.isEditable && (
          <>
            {isUnusable(objection)
              ? option(COMMANDS.unusable, Undo2, "It is usable after all")
              : option(COMMANDS.unusable, Ban, "Unusable: no skeleton of it is worth having")}
            {!flagIn(objection) &&
              tile.canBeFlagged &&
              option(COMMANDS.flag, Flag, "Flag it: its shape is wrong")}
          </>
        )}
        {isOpen && !task.leaving && option(COMMANDS.skip, SkipForward, skip)}
      </div>
    </Dialog>
  );
}
