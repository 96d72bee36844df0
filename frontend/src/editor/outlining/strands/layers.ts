/** The canvases of the editor for strands, from back to front. */

import { Preference } from "../../../ui/preference";
import { PALETTES } from "../../shared/canvas/palette";
import type { Pen, Picture } from "../../shared/canvas/pen";
import type { Layer } from "../../shared/canvas/stage";
import { drawCourse } from "../../tracing/drawCourse";
import { boxPath, drawGestures, line } from "../layers";
import type { Outliner } from "../model/outliner";
import type { Strands } from "./model/strands";
import { type Paint, paintRegions } from "./overlay";
import type { StrandTool } from "./tools";

/** They are all light, and differ from red retinas, grey asphalt and blue paper. */
const COLOURS = {
  active: "#3dffc0",
  other: "#8fd3ff",
  proposal: "#ffd60a",
  drawn: "#a98bff",
  marked: "#ff2fc4",
};
const LIVE = { ...PALETTES.dark, added: "#ffffff", halo: "#000000a0" };

/** The tint is lighter than that of objects, because a faint strand must show through it. */
export const strandAppearance = new Preference("strands", { tint: 0.1 });

interface Scenery {
  outliner: Outliner;
  strands: Strands;
  picture?: Picture;
  tool: StrandTool;
  tint: number;
}

function drawOutline(pen: Pen, { outliner, strands, tint }: Scenery): void {
  if (strands.isOutlineHidden) return;
  const { scene, active } = outliner;
  const others = scene.targets.filter(({ key }) => key !== active?.key);
  const paints: Paint[] = strands.offers.preview.map((region) => ({
    region,
    colour: COLOURS.proposal,
    tint,
  }));
  for (const { region, drawn, key } of active ? [...others, active] : others) {
    paints.push({ region, colour: key === active?.key ? COLOURS.active : COLOURS.other, tint });
    if (drawn) paints.push({ region: drawn, colour: COLOURS.drawn, tint: Math.max(tint, 0.35) });
  }
  paintRegions(pen, paints);
  for (const box of scene.finished ?? []) line(pen, boxPath(box), "#ffffff", 1.5, [6, 5]);
}

function drawTool(pen: Pen, { outliner, strands, tool }: Scenery): void {
  const { marked } = strands.deletion;
  if (tool === "delete" && marked && outliner.cursor)
    paintRegions(pen, [{ region: marked, colour: COLOURS.marked, tint: 0.6 }], { isBold: true });
  if (tool === "trace" || strands.trace.isOpen) drawCourse(pen, strands.trace.tracer, LIVE);
  drawGestures(pen, outliner, tool);
}

export function layersOf(scenery: Scenery): Layer[] {
  const { outliner, strands, picture } = scenery;
  const { offers } = strands;
  return [
    { inputs: () => [], draw: (pen) => picture && pen.picture(picture) },
    {
      inputs: () => [outliner.scene, outliner.active, offers.preview, strands.isOutlineHidden],
      draw: (pen) => drawOutline(pen, scenery),
    },
    { inputs: () => [outliner.revision()], draw: (pen) => drawTool(pen, scenery) },
  ];
}
