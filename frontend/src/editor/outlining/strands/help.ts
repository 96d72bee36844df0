/** What the help dialog says about tracing strands. */

import type { Help } from "../../shared/taskKind";
import { GROUPS } from "./commands";

export const STRANDS_HELP: Help = {
  title: "How to trace",
  aim: "Trace every strand in the photograph, and nothing else. Join the strands that are joined. Midrib reads their widths from the picture.",
  terms: [
    ["Strand", "One thin line of the network, such as a vessel, a crack or a root."],
    ["Proposal", "Strands that the computer has found. They are yellow until you take them."],
    [
      "Drawn width",
      "The width of what you paint or draw straight. It is violet. Its length is measured, but not its width.",
    ],
    ["Target", "One network, such as one plant. Most photographs need only one."],
  ],
  gestures: [
    ["With Trace, click one end of a strand, then the other", "Traces the strand between them."],
    ["Click again", "Goes on from there."],
    ["Double-click", "Ends the strand."],
    ["Drag along a strand", "Shows its path, and keeps it when you let go."],
    ["Hold Shift", "Draws straight, where the picture shows nothing."],
    ["With Delete, click a strand", "Deletes it, as far as the next junctions."],
    ["With Delete, drag across strands", "Deletes them all."],
  ],
  commandGroups: GROUPS,
};
