/** A target's picture, in which a click or the arrow keys mark one place. */

import type { KeyboardEvent, MouseEvent } from "react";
import type { TaskView } from "../../../api/schema";
import { DIRECTIONS } from "../../../ui/input/keyboard";
import { PictureFrame } from "../../shared/panels/PictureFrame";
import type { TargetHistory } from "../model/targetHistory";
import { outlinePath, skeletonPath } from "./svgPaths";
import "./placePicker.css";

export type Place = [x: number, y: number];

interface Props {
  task: TaskView;
  target: TargetHistory;
  place: Place | null;
  onChange(place: Place): void;
}

const KEY_STEPS = 30; // across the target

export function PlacePicker({ task, target: { geometry, skeleton }, place, onChange }: Props) {
  const { left, top, right, bottom } = geometry.box;
  const size = Math.max(right - left, bottom - top);
  const margin = 0.08 * size;
  const frame = [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin];

  function mark(x: number, y: number) {
    const within = (value: number, length: number) =>
      Math.min(Math.max(Math.round(value), 0), length - 1);
    onChange([within(x, task.item.width), within(y, task.item.height)]);
  }
  function click({ currentTarget, clientX, clientY, detail }: MouseEvent) {
    // Enter and Space click too, and have no place.
    if (!detail) return;
    const toPicture = currentTarget.querySelector("svg")?.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPicture);
    mark(x, y);
  }
  function step(event: KeyboardEvent) {
    if (!(event.key in DIRECTIONS)) return;
    event.preventDefault();
    const [dx, dy] = DIRECTIONS[event.key].map((unit) => unit * Math.ceil(size / KEY_STEPS));
    const [x, y] = place ?? [(left + right) / 2, (top + bottom) / 2];
    mark(x + dx, y + dy);
  }

  return (
    <button type="button" className="place-picker" onClick={click} onKeyDown={step}>
      <PictureFrame task={task} viewBox={frame.join(" ")}>
        <path className="outline" d={outlinePath(geometry)} />
        <path
          className="line"
          d={skeletonPath(geometry, { ...skeleton.markup, tips: skeleton.tips })}
        />
        {place && <circle cx={place[0]} cy={place[1]} r={0.06 * size} />}
      </PictureFrame>
      <small aria-live="polite">
        {place
          ? `The place is marked at ${place.join(", ")}. Now choose a reason.`
          : "To show where, click the place first, or use the arrow keys here."}
      </small>
    </button>
  );
}
