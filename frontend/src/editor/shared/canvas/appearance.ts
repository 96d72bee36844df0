/** A person's settings for how the canvas looks. They are stored on the device. */

import { Preference } from "../../../ui/preference";
import type { Palette, SkeletonColour } from "./palette";
import type { Picture } from "./pen";

export type View = "image" | "object" | "shape";

export type ViewSetting = "shapeView" | "photographView";

export interface Appearance {
  /** Datasets of shapes and datasets of photographs each remember their own view. */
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

/** All that a canvas is drawn with. */
export interface DrawOptions extends Omit<Appearance, "colour"> {
  view: View;
  palette: Palette;
  colour: string;
  picture?: Picture;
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
