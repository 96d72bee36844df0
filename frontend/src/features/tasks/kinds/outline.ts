/** A volunteer outlines the objects in a photograph. Each outline becomes a shape to prune. */

import { OUTLINING_HELP } from "../../../editor/outlining/help";
import { Outliner } from "../../../editor/outlining/model/outliner";
import { OutlinesPicture } from "../../../editor/outlining/OutlinesPicture";
import { OutlineTaskEditor, prepareEditor } from "../../../editor/outlining/OutlineTaskEditor";
import { FlagPhotographDialog } from "../../../editor/outlining/panels/FlagPhotographDialog";
import { STRANDS_HELP } from "../../../editor/outlining/strands/help";
import { ANSWER_WORDS } from "../../../editor/shared/answerWords";
import type { TaskKindDefinition } from "../../../editor/shared/taskKind";
import { plural } from "../../../ui/format";

export const outline: TaskKindDefinition<Outliner> = {
  createModel: ({ item, outlining, structure }, saved) =>
    new Outliner(item, outlining?.outlines ?? [], saved, structure !== "shape"),
  Editor: OutlineTaskEditor,
  help: (structure) => (structure === "shape" ? OUTLINING_HELP : STRANDS_HELP),
  canSkip: true,
  FlagDialog: FlagPhotographDialog,
  leadsToSameItem: ({ outlining }) => outlining?.leads_to_pruning ?? false,
  // If this fails, the person's first click reports why.
  preload: (task) => prepareEditor(task).catch(() => {}),
  words: { ...ANSWER_WORDS, listBadge: "outline" },
  answerDisplay: {
    Picture: OutlinesPicture,
    summary: (answer) => plural(answer?.outlines?.length ?? 0, "target"),
    legend: () => "Thick lines mark where the two differ.",
  },
};
