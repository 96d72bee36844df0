import { useSyncExternalStore } from "react";
import type { Observable } from "../../observable";

/** Renders the component again whenever the model changes. */
export function useObserved<Model extends Observable>(model: Model): Model {
  useSyncExternalStore(model.subscribe, model.revision);
  return model;
}
