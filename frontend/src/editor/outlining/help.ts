/** What the help dialog says about outlining. */

import type { Help } from "../shared/taskKind";
import { GROUPS } from "./commands";

export const OUTLINING_HELP: Help = {
  title: "How to outline",
  aim: "Outline each object that should get a skeleton, which is the set of lines along its middle. Thin parts matter most: a leg that is missing from the outline cannot get a branch later.",
  terms: [
    ["Target", "An object that you have outlined. Each target gets its own skeleton."],
    [
      "Proposal",
      "A dashed outline that a computer model suggests. The percentage says how sure the model is.",
    ],
    ["Handle", "A dot on an outline. Drag it to move that part of the outline."],
  ],
  gestures: [
    ["Click a dashed outline", "Accepts that proposal."],
    ["Drag a handle, or the outline", "Corrects the outline."],
    ["Double-click a handle", "Deletes it."],
    ["With Include, click or drag a box", "Asks the model to outline the object there."],
    ["Hold Shift", "Turns Include into Exclude, and Brush into Eraser."],
  ],
  commandGroups: GROUPS,
};
