/** Gives an editor its fixer, and keeps the screen steady when a fix replaces the task. */

import { useEffect, useMemo } from "react";
import { api, bodyOf, inTask, timeout } from "../../api/client";
import type { NewFix, TaskView } from "../../api/schema";
import { useSignedIn } from "../../saving/SignedIn";
import { useObserved } from "../../ui/hooks/useObserved";
import type { SkeletonEditor } from "../pruning/model/skeletonEditor";
import type { Box } from "../shared/points";
import type { EditorProps } from "../shared/taskKind";
import { type Ridges, useRidgeMap } from "../tracing/useRidgeMap";
import { Fixer } from "./model/fixer";

/** What is on screen, and would be lost with the task that a fix replaces. */
export interface KeptView {
  /** The task whose picture has been loaded. */
  pictureTaskId: number;
  /** By the targets' positions, the boxes that the view fits. A new one would undo the zoom. */
  boxes: Box[];
}

let handover: { taskId: number; view: KeptView; from: Fixer } | undefined;

export function useFixer({ editor, work, flow }: EditorProps<SkeletonEditor>) {
  const { outbox } = useSignedIn();
  const made = useMemo(() => {
    const taken = handover?.taskId === work.task.id ? handover : undefined;
    const view = taken?.view ?? {
      pictureTaskId: work.pictureTaskId ?? work.task.id,
      boxes: editor.targets.map(({ geometry }) => geometry.box),
    };
    const fixer: Fixer = new Fixer(editor, work, {
      flush: () => outbox.flush(),
      send: sendFix,
      show(task, replacedId) {
        handover = { taskId: task.id, view, from: fixer };
        flow.replaceTask(task, replacedId);
      },
    });
    fixer.crosshair = taken?.from.crosshair;
    fixer.staysStraight = taken?.from.staysStraight ?? false;
    for (const index of taken?.from.editor.seen ?? []) editor.seen.add(index);
    return { fixer, view };
  }, [editor, work, flow, outbox]);
  useEffect(() => {
    handover = undefined;
    return made.fixer.follow();
  }, [made]);
  useObserved(made.fixer);
  return made;
}

/** On a photograph of strands, it gives the fixer the ridge map that its bridge follows. */
export function useRidgesForBridge(fixer: Fixer, task: TaskView, isFixing: boolean): Ridges {
  const hasStrands = task.structure !== "shape" && task.item.is_photograph;
  const ridges = useRidgeMap(task.id, isFixing && hasStrands);
  const map = ridges.state === "ready" ? ridges.map : undefined;
  useEffect(() => {
    fixer.useMap(map);
    return () => fixer.useMap(undefined);
  }, [fixer, map]);
  return ridges;
}

function sendFix(taskId: number, body: NewFix) {
  const options = { ...inTask(taskId), body, signal: timeout() };
  return bodyOf(api.POST("/api/v1/tasks/{task_id}/fixes", options)) as Promise<TaskView>;
}
