/** A volunteer prunes an item's skeletons. The answer is their vote. */

import { withFixingHelp } from "../../../editor/fixing/commands";
import { NETWORK_HELP } from "../../../editor/network/help";
import { MarkupOnlyHere } from "../../../editor/network/MarkupOnlyHere";
import { NetworkEditor } from "../../../editor/network/model/networkEditor";
import { PRUNING_HELP } from "../../../editor/pruning/help";
import { SkeletonEditor } from "../../../editor/pruning/model/skeletonEditor";
import { PruningEditor } from "../../../editor/pruning/PruningEditor";
import { FlagTargetDialog } from "../../../editor/pruning/panels/FlagTargetDialog";
import { SkeletonsPicture } from "../../../editor/pruning/pictures/SkeletonsPicture";
import { ANSWER_WORDS } from "../../../editor/shared/answerWords";
import type { TaskKindDefinition } from "../../../editor/shared/taskKind";
import { plural } from "../../../ui/format";

export const prune: TaskKindDefinition<SkeletonEditor> = {
  createModel(task, saved) {
    const Model = task.structure === "shape" ? SkeletonEditor : NetworkEditor;
    return new Model(task.targets, saved, task);
  },
  Editor: PruningEditor,
  help(structure, canFix) {
    const help = structure === "shape" ? PRUNING_HELP : NETWORK_HELP;
    return canFix ? withFixingHelp(help) : help;
  },
  canSkip: true,
  FlagDialog: FlagTargetDialog,
  words: ANSWER_WORDS,
  answerDisplay: {
    Picture: SkeletonsPicture,
    Caption: MarkupOnlyHere,
    summary: (answer) =>
      plural(answer?.targets?.reduce((sum, { tips }) => sum + tips.length, 0) ?? 0, "endpoint"),
    legend: ({ structure }) =>
      `Thick lines${structure === "shape" ? "" : " and dots"} mark where the two differ.`,
  },
};
