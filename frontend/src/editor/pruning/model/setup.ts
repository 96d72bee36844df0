import type { TaskView } from "../../../api/schema";

/** The dataset's settings that the editor needs. */
export type DatasetSetup = Pick<
  TaskView,
  "structure" | "labels" | "strands_cross" | "pixel_size" | "unit" | "aspect"
>;

export const SHAPE_SETUP: DatasetSetup = {
  structure: "shape",
  labels: [],
  strands_cross: true,
  pixel_size: 1,
  unit: "px",
  aspect: 1,
};
