/** Makes a bridge of the course that the Trace tool has found on a photograph. */

import type { FixStrokeOutput } from "../../../api/schema";
import { fill, type Region, type Size } from "../../outlining/model/region";
import type { TargetGeometry } from "../../pruning/geometry/targetGeometry";
import { type Course, THINNEST } from "../../tracing/model/course";
import { radiusIn } from "../../tracing/model/pixels";
import { fittedTo } from "../../tracing/model/stretch";
import { coordinatesOf, MAX_POINTS, strokeOf } from "./strokes";

/** In pixels. A smooth course needs no more points than that. */
const SPACING = 2;

const shapes = new WeakMap<TargetGeometry, Region>();

export function shapeOf(size: Size, geometry: TargetGeometry): Region {
  const shape = shapes.get(geometry) ?? fill(size, geometry.contours, (winding) => winding !== 0);
  shapes.set(geometry, shape);
  return shape;
}

/** A tracing's strands may overlap and yet not be linked, so its link is the whole course. */
export function linkAlong(course: Course): FixStrokeOutput {
  const { points, radii, isDrawn } = course;
  const last = points.length - 1;
  const drawn = radii.filter((_, at) => isDrawn[at]);
  const radius = drawn.length ? drawn[drawn.length >> 1] : radii[last >> 1];
  const straight = strokeOf("bridge", [points[0], points[last]], radius);
  if (drawn.length === points.length) return straight;

  const step = Math.max(SPACING, Math.ceil(last / (MAX_POINTS - 1)));
  const kept = points.map((_, at) => at).filter((at) => at % step === 0 || at === last);
  return {
    ...straight,
    points: kept.map((at) => coordinatesOf(points[at])),
    radii: kept.map((at) => (isDrawn[at] ? null : Math.round(radii[at] * 100) / 100)),
  };
}

/** It paints only where the shape has a gap, so that the parts which it joins get no thicker. */
export function bridgeAlong(course: Course, shape: Region): FixStrokeOutput | undefined {
  if (!course.isDrawn.includes(false)) return linkAlong(course);
  const { points, radii, isDrawn, isNew } = fittedTo(course, shape);
  const [first, last] = [isNew.indexOf(true), isNew.lastIndexOf(true)];
  if (first < 0) return undefined;
  const inside = radii.map((radius, at) => {
    if (!isNew[at]) return THINNEST;
    return shape.has(points[at]) ? Math.min(radius, radiusIn(shape, points[at])) : radius;
  });
  return linkAlong({
    points: points.slice(first, last + 1),
    radii: inside.slice(first, last + 1),
    isDrawn: isDrawn.map((flag, at) => flag && isNew[at]).slice(first, last + 1),
  });
}
