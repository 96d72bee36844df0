/** How a person likes the canvas to look. Kept on their device. */

import { Preference } from "../../ui/preference";
import type { SkeletonColour } from "./palette";

export type View = "image" | "object" | "shape";

export type ViewSetting = "shapeView" | "photographView";

export interface Appearance {
  /** Chosen apart for datasets of shapes and of photographs. */
  shapeView: View;
  photographView: View;
  backgroundOpacity: number;
  colour: SkeletonColour;
  boundary: boolean;
  endpoints: boolean;
  junctions: boolean;
  branchColours: boolean;
  uncovered: boolean;
}

export const appearance = new Preference<Appearance>("appearance", {
  shapeView: "shape",
  photographView: "image",
  backgroundOpacity: 1,
  colour: "blue",
  boundary: true,
  endpoints: true,
  junctions: false,
  branchColours: false,
  uncovered: false,
});
