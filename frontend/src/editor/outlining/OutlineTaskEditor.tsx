/** Chooses an outline task's editor. That for strands is downloaded only by those who need it. */

import { lazy, Suspense } from "react";
import type { TaskView } from "../../api/schema";
import { Waiting } from "../../ui/Loaded";
import type { EditorProps } from "../shared/taskKind";
import type { Outliner } from "./model/outliner";
import { OutliningEditor } from "./OutliningEditor";
import { prepareAssistance } from "./requests";

const loadStrands = () => import("./strands/StrandsEditor");
const StrandsEditor = lazy(loadStrands);

export function OutlineTaskEditor(props: EditorProps<Outliner>) {
  if (!props.editor.hasStrands) return <OutliningEditor {...props} />;
  const waiting = (
    <main className="centred">
      <Waiting />
    </main>
  );
  return (
    <Suspense fallback={waiting}>
      <StrandsEditor {...props} />
    </Suspense>
  );
}

/** Loads what a task needs, while the one before it is still on screen. */
export async function prepareEditor({ id, structure }: TaskView): Promise<void> {
  if (structure === "shape") await prepareAssistance(id);
  else await (await loadStrands()).prepareRidgeMap(id);
}
