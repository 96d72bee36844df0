/** What the help dialog says about pruning a network or a tree. */

import { GROUND_TRUTH } from "../pruning/help";
import type { Help } from "../shared/taskKind";
import { NETWORK_GROUPS } from "./commands";

export const NETWORK_HELP: Help = {
  title: "How to prune",
  aim: "Make each vessel, root or crack one strand. Choose Next doubt to visit the places that Midrib is unsure of, and say at each whether the strands join or cross. Prune (remove) any branch that is not real. Flag the shape if it has a gap, or a bridge between strands that should be apart.",
  terms: [
    ["Strand", "A run of branches that make up one vessel, root or crack."],
    ["Junction", "A place where three or more branches meet."],
    ["Crossing", "A junction where strands pass over each other without joining."],
    ["Doubt", "A junction or a tree's root that Midrib may have got wrong."],
    ["Root", "The place that a tree grows from, such as an endpoint, a seed or a soma."],
    [
      "Order",
      "0 for a strand from the root. Any other has 1 more than its parent, which it leaves.",
    ],
    ["Loose part", "A part that leads to no root. A finished tree has none, and no loops."],
    GROUND_TRUTH,
  ],
  gestures: [
    [
      "Point at a branch, or tap it",
      "Highlights its strand and that strand's parent, and measures it.",
    ],
    ["Tap it again", "Selects the branch."],
    ["Then press a label's number", "Gives the strand that label, or takes the label off."],
    ["Drag across branches", "Prunes them, or cuts them out of their loops."],
    ["Click a dashed branch", "Puts it back."],
    [
      "With the crossing tool, click a junction",
      "Changes whether its strands join, cross or end, and which of them continues.",
    ],
  ],
  commandGroups: NETWORK_GROUPS,
};
