/** The tools for networks and trees. Each turns pointer events into calls on the models. */

import type { PointerInfo, Tool } from "../../shared/pointer";
import { boxAround, distance, type ShapePoint } from "../../shared/points";
import type { Outliner } from "../model/outliner";
import { paintTool, polygon } from "../tools";
import type { Strands } from "./model/strands";

export type StrandTool = "trace" | "delete" | "brush" | "eraser" | "polygon" | "finish" | "move";

function traceTool({ trace }: Strands): Tool<Outliner> {
  const { tracer } = trace;
  let drag: { to: PointerInfo; beganAt?: ShapePoint } | undefined;
  function aim(outliner: Outliner, { point, reach }: PointerInfo) {
    tracer.aim(point, reach);
    outliner.point(point);
  }
  return {
    hover: aim,
    click(outliner, { point, reach }) {
      outliner.cancel();
      tracer.click(point, reach);
    },
    doubleClick: () => trace.end(),
    drag(outliner, start, at) {
      if (!outliner.gesture) {
        drag = { to: at, beganAt: trace.isOpen ? undefined : start };
        if (drag.beganAt) tracer.click(start, at.reach);
      }
      drag = { ...drag, to: at };
      outliner.set({ gesture: { last: at.point } });
      aim(outliner, at);
    },
    // A drag that begins a strand draws all of it, unless it was only a click that slipped.
    drop(outliner) {
      outliner.cancel();
      if (!drag) return;
      const { to, beganAt } = drag;
      if (beganAt && distance(beganAt, to.point) < to.reach) return;
      tracer.click(to.point, to.reach);
      if (beganAt) trace.end();
    },
    abort() {
      if (drag?.beganAt) tracer.end();
    },
  };
}

function deleteTool({ deletion }: Strands): Tool<Outliner> {
  return {
    hover(outliner, { point, reach }) {
      deletion.aim(point, reach);
      outliner.point(point);
    },
    click(_, { point, reach }) {
      deletion.aim(point, reach);
      deletion.deleteMarked();
      deletion.aim(point, reach); // what another click here would delete
    },
    doubleClick() {}, // it would delete the neighbour of what its first click deleted
    drag(outliner, start, { point, reach }) {
      const { gesture } = outliner;
      if (!gesture) deletion.aim(start, reach);
      deletion.sweep(gesture && "last" in gesture ? gesture.last : start, point);
      outliner.set({ gesture: { last: point }, cursor: point });
    },
    drop(outliner) {
      outliner.abortDrag();
      deletion.deleteMarked();
    },
  };
}

/** To rub out part of a proposal is to correct it, so that takes it first. */
function eraserTool({ offers }: Strands): Tool<Outliner> {
  const eraser = paintTool(false);
  const takeProposal = () => offers.visible && offers.take();
  return {
    ...eraser,
    click(outliner, at) {
      takeProposal();
      eraser.click?.(outliner, at);
    },
    drag(outliner, start, at) {
      if (!outliner.gesture) takeProposal();
      eraser.drag?.(outliner, start, at);
    },
  };
}

function finishTool(strands: Strands): Tool<Outliner> {
  return {
    click: (_, { point }) => strands.unfinish(point),
    drag: (outliner, start, { point }) =>
      outliner.set({ gesture: { box: boxAround([start, point]) } }),
    drop(outliner) {
      const { gesture } = outliner;
      outliner.abortDrag();
      if (gesture && "box" in gesture) strands.finish(gesture.box);
    },
  };
}

export function strandTools(strands: Strands): Record<StrandTool, Tool<Outliner>> {
  return {
    trace: traceTool(strands),
    delete: deleteTool(strands),
    brush: paintTool(true),
    eraser: eraserTool(strands),
    polygon,
    finish: finishTool(strands),
    move: {},
  };
}
