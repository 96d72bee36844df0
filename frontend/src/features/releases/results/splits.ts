import type { EvaluationView } from "../../../api/schema";

/** What predictions can be scored against. The empty name stands for no split. */
export const SPLITS: Record<NonNullable<EvaluationView["split"]> | "", string> = {
  "": "All items",
  test: "The test split",
  val: "The validation split",
  train: "The training split",
};
