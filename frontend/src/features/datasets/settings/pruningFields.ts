/** The settings of pruning that both New dataset and Settings offer. */

import type { DatasetView } from "../../../api/schema";

export type Workspace = NonNullable<DatasetView["workspace"]>;

/** With fewer votes, the last one can always change the decision. */
export const FEWEST_VOTES_TO_STOP_EARLY = 3;

export const WORKSPACE = {
  label: "Where people prune",
  help: "The grid shows many shapes at once, and is much quicker. The editor shows one item at a time. Any shape in the grid can be opened in the editor.",
  options: {
    choice: "Volunteer's choice, starting in the grid",
    grid: "Grid",
    editor: "Editor",
  } satisfies Record<Workspace, string>,
};

export const STOP_EARLY = {
  label: "Stop early when the result is certain",
  help: "Nobody is asked for a vote that cannot change the result, such as the third of three when the first two are the same.",
};

export const EXTRA_TIPS = {
  label: "Extra tips to start with",
  help: "A tip is the end of a branch. People start with this many more tips than the automatic skeleton has. The next few tips are shown as ghosts, which one click adds.",
};
