import type { TaskView } from "../../../api/schema";

/** What a task's dataset adds to its targets. */
export type Setup = Pick<TaskView, "structure" | "labels" | "pixel_size" | "unit">;

export const FOR_SHAPES: Setup = { structure: "shape", labels: [], pixel_size: 1, unit: "px" };
