import { expect, test } from "vitest";
import { at, where } from "../../outlining/model/testRegions";
import { type Course, straightCourse } from "../../tracing/model/course";
import { bridgeAlong, linkAlong } from "./ridgeBridge";

/** Along row 20, with a radius of 3 that was read wherever `isRead` holds. */
function course(from: number, to: number, isRead = (_: number) => true): Course {
  const straight = straightCourse(at(from, 20), at(to, 20), 3);
  return { ...straight, isDrawn: straight.points.map(({ x }) => !isRead(x)) };
}

const withGaps = where(200, 40, (x, y) => Math.abs(y - 20) <= 1 && x % 70 < 50);

test("a bridge paints the gaps, and does not thicken the parts along which it runs", () => {
  const { points, radii = [] } = bridgeAlong(course(5, 180), withGaps) ?? { points: [] };
  const radiusNear = (x: number) => radii[points.findIndex((point) => point[0] >= x)];
  expect(points[0][0]).toBeGreaterThan(40);
  expect(points.at(-1)?.[0]).toBeLessThan(150);
  expect([48, 60, 95, 130].map(radiusNear)).toEqual([1.5, 3, 0.5, 3]);
});

test("there is no bridge where there is no gap", () => {
  expect(bridgeAlong(course(5, 40), withGaps)).toBeUndefined();
});

test("a stroke has no radius where the picture gave none, and none at all if it is straight", () => {
  expect(linkAlong(course(0, 8, (x) => x < 3 || x > 7)).radii).toEqual([3, 3, null, null, 3]);
  const straight = bridgeAlong(
    course(45, 75, () => false),
    withGaps,
  );
  expect([straight?.points.flat(), straight?.radii]).toEqual([[45, 20, 75, 20], undefined]);
});

test("a very long course keeps both its ends within the limit of points", () => {
  const { points } = linkAlong(course(0, 7993));
  expect(points.length).toBeLessThanOrEqual(1000);
  expect([points[0][0], points.at(-1)?.[0]]).toEqual([0, 7993]);
});
