/** How a person likes the canvas to look. Kept on their device. */

import { Preference } from "../../ui/preference";
import type { SkeletonColour } from "./palette";

export type View = "image" | "object" | "shape";

export interface Appearance {
  view: View;
  backgroundOpacity: number;
  colour: SkeletonColour;
  boundary: boolean;
  endpoints: boolean;
  junctions: boolean;
  branchColours: boolean;
  uncovered: boolean;
}

export const appearance = new Preference<Appearance>("appearance", {
  view: "shape",
  backgroundOpacity: 1,
  colour: "blue",
  boundary: true,
  endpoints: true,
  junctions: false,
  branchColours: false,
  uncovered: false,
});
