/** What the help dialog says about the grid. */

import { GROUND_TRUTH } from "../pruning/help";
import type { Help } from "../shared/taskKind";
import { GROUPS } from "./commands";

export const GRID_HELP: Help = {
  title: "How to prune in the grid",
  aim: "Each tile shows an object and its skeleton, the lines along its middle. Keep one branch for each part that you would name, such as a leg, a tail or a horn, and remove the rest. Look at every tile before you confirm the screen. Now and then a skeleton is spoiled on purpose, to check that it is noticed.",
  terms: [
    ["Ghost", "A dashed branch. It is not part of the skeleton unless you add it."],
    ["Unusable", "The object is too small or too unclear for any skeleton to be worth having."],
    ["Flag", "The object's outline is wrong, and a manager should look at it."],
    ["Skip", "Leaves the whole picture, with all its objects, to other people."],
    GROUND_TRUTH,
  ],
  gestures: [
    ["Click or tap a branch", "Removes it. It stays as a ghost."],
    ["Click or tap a ghost", "Adds it."],
    ["Drag the mouse across branches", "Removes them all."],
    [
      "Click the strip at a tile's lower edge",
      "Sets its level of detail, as the mouse previews it.",
    ],
    ["Click a corner of the outline", "Grows the branch that the mouse shows there."],
    ["The buttons under a tile", "Open it in the editor, or skip it, flag it or call it unusable."],
  ],
  commandGroups: GROUPS,
  hasFixedView: true,
};
