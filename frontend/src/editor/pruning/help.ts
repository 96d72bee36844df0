/** What the help dialog says about pruning a shape. */

import type { Help } from "../shared/taskKind";
import { GROUPS } from "./commands";
import { METHODS } from "./methods";

export const GROUND_TRUTH: Help["terms"][number] = [
  "Ground truth (GT)",
  "The skeletons that people have agreed on. Your answers help to make them.",
];

export const PRUNING_HELP: Help = {
  title: "How to prune",
  aim: "The skeleton is the set of lines along the middle of the shape. Keep one branch for each part that you would name, such as a leg, a tail or a horn, and prune (remove) the rest. Aim for the simplest skeleton that keeps the error (RE) low.",
  terms: [
    ["Endpoint", "The free end of a branch. A small ring marks where another branch could end."],
    ["Ghost", "A dashed branch that the suggestion only just left out."],
    [
      "Unusable",
      "A vote that no skeleton of this object is worth having, say because it is mostly hidden. If most voters agree, the object is left out.",
    ],
    [
      "Reconstruction error (RE)",
      "The share of the shape's area that the skeleton does not cover. Each point of the skeleton covers the largest disc that fits there.",
    ],
    ["Skeleton simplicity (SS)", "A number from 0 to 1. It is higher for a simpler skeleton."],
    [
      "Level of detail",
      "Each pruning method offers a ladder of skeletons, from few branches to many. The slider moves along it one step, or rung, at a time.",
    ],
    [
      "Pruning methods",
      Object.values(METHODS)
        .map(({ explanation }) => explanation)
        .join(" "),
    ],
    GROUND_TRUTH,
  ],
  gestures: [
    ["Click or tap a branch", "Selects it. Shift-click or tap to select more."],
    ["Double-click a branch", "Prunes it."],
    ["Drag across branches", "Prunes them all."],
    ["Click a ghost, or a small ring on the boundary", "Grows that branch."],
    ["With the box tool, click or tap an endpoint", "Marks it to keep, or removes its box."],
  ],
  commandGroups: GROUPS,
};
