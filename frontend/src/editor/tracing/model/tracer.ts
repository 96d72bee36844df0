/** The Trace tool: an anchor, the live course from it to the pointer, and the clicks that keep it. */

import { Observable } from "../../../observable";
import type { Region, Size } from "../../outlining/model/region";
import { distance, type ShapePoint } from "../../shared/points";
import { type Course, courseAlong, joinedCourses, straightCourse } from "./course";
import { PathFinder } from "./pathFinder";
import { pixelAt, pointAt, radiusIn, squareAround } from "./pixels";
import type { RidgeMap } from "./ridgeMap";
import type { Progress } from "./search";
import { MAX_SNAP, snapped } from "./snapping";
import { type Stretch, stretchOf } from "./stretch";

/** The search leaves the rest of a frame of 16 ms for painting. */
const SLICE_MS = 5;
/** As a share of the pointer's reach: a click this near to the last is on the anchor. */
const SAME_PLACE = 0.4;

export interface TraceHost {
  traced(): Region;
  keep(stretch: Stretch): void;
}

interface Pointing {
  pixel: ShapePoint;
  reach: number;
}

export class Tracer extends Observable {
  anchor?: ShapePoint;
  /** Where a click would land. */
  target?: ShapePoint;
  /** From the anchor to the target. What the search has not reached yet is straight. */
  course?: Course;
  isStraight = false;
  /** Whether the course may yet change while the pointer rests. */
  isSearching = false;
  /** For a stretch to which neither the picture nor a traced strand gives a width. */
  fallbackRadius = 1.5;
  private given?: RidgeMap;
  private stopListening = (): void => {};
  private finder?: PathFinder;
  private pointer?: Pointing;
  private clicks: (Pointing & { isStraight: boolean })[] = [];
  /** Where the click landed that set the anchor, before it was snapped. */
  private clicked?: ShapePoint;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly size: Size,
    private readonly host: TraceHost,
  ) {
    super();
  }

  /** Whether a click waits for the search or for a tile. */
  get isBusy(): boolean {
    return this.clicks.length > 0;
  }

  /** With no map, or one that fails to load, every stretch is straight. */
  useMap(map: RidgeMap | undefined): void {
    if (map === this.given) return;
    this.stopListening();
    this.fallbackRadius = map?.source.typicalRadius ?? this.fallbackRadius;
    [this.given, this.finder] = [map, undefined];
    this.stopListening = map?.subscribe(() => this.work()) ?? (() => {});
    this.work();
  }

  setStraight(isStraight: boolean): void {
    if (isStraight === this.isStraight) return;
    this.isStraight = isStraight;
    this.work();
  }

  /** `reach` is how far the pointer may miss. */
  aim(point: ShapePoint, reach: number): void {
    this.pointer = { pixel: this.inPicture(point), reach };
    this.work();
  }

  leave(): void {
    this.pointer = undefined;
    this.work();
  }

  /** A click on the anchor ends the strand, and so does one on a traced strand. */
  click(point: ShapePoint, reach: number): void {
    this.pointer = { pixel: this.inPicture(point), reach };
    this.clicks.push({ ...this.pointer, isStraight: this.isStraight });
    this.work();
  }

  startAt(point: ShapePoint): void {
    this.clicks = [];
    this.moveAnchor(this.inPicture(point));
    this.work();
  }

  end(): void {
    [this.clicks, this.clicked] = [[], undefined];
    this.moveAnchor(undefined);
    this.work();
  }

  private work(): void {
    clearTimeout(this.timer);
    const deadline = performance.now() + SLICE_MS;
    let progress: Progress = "done";
    while (this.clicks.length && progress === "done") {
      const [click] = this.clicks;
      progress = this.follow(click, click.isStraight, deadline);
      if (progress === "done") this.take(this.clicks.shift() as Pointing);
    }
    if (!this.clicks.length) progress = this.follow(this.pointer, this.isStraight, deadline);
    this.isSearching = progress !== "done";
    if (progress === "working") this.timer = setTimeout(() => this.work());
    this.notify();
  }

  /** Sets the target and the course, as far as they are known by the deadline. */
  private follow(pointing: Pointing | undefined, isStraight: boolean, deadline: number): Progress {
    [this.target, this.course] = [undefined, undefined];
    if (!pointing) return "done";
    const { anchor, given } = this;
    const map = isStraight || given?.failure ? undefined : given;
    const canSnap = map?.loads(squareAround(pointing.pixel, MAX_SNAP + 1)) ?? true;
    const reach = isStraight ? pointing.reach / 2 : pointing.reach;
    const target = snapped(pointing.pixel, reach, this.host.traced(), canSnap ? map : undefined);
    this.target = target;
    if (!anchor) return canSnap ? "done" : "loading";
    const radius = this.unreadRadius(anchor, target);
    if (!map || !canSnap) {
      this.course = straightCourse(anchor, target, radius);
      return canSnap ? "done" : "loading";
    }

    this.finder ??= new PathFinder(map, anchor);
    const { pixels, progress } = this.finder.pathTo(target, deadline);
    const last = pixels.length - 1;
    this.course = courseAlong(pixels, map, radius);
    if (distance(pixels[last], target) > 0) {
      const rest = straightCourse(pixels[last], target, this.course.radii[last]);
      this.course = joinedCourses(this.course, rest);
    }
    return progress;
  }

  private take({ pixel, reach }: Pointing): void {
    const { anchor, course, clicked } = this;
    const target = this.target as ShapePoint;
    const isRepeat = clicked !== undefined && distance(clicked, pixel) <= SAME_PLACE * reach;
    this.clicked = pixel;
    if (!(anchor && course)) {
      // The second half of a double click must not begin anew where the first has joined a strand.
      if (isRepeat) this.clicked = undefined;
      else this.moveAnchor(target);
    } else if (isRepeat || distance(anchor, target) < 1.5) {
      this.clicked = undefined;
      this.moveAnchor(undefined);
    } else {
      const traced = this.host.traced();
      this.moveAnchor(traced.has(target) ? undefined : target);
      this.host.keep(stretchOf(course, traced));
    }
  }

  private moveAnchor(anchor: ShapePoint | undefined): void {
    [this.anchor, this.finder] = [anchor, undefined];
  }

  /** That of the thinner of the traced strands which the stretch joins. */
  private unreadRadius(...ends: ShapePoint[]): number {
    const traced = this.host.traced();
    const radii = ends.filter((end) => traced.has(end)).map((end) => radiusIn(traced, end));
    return radii.length ? Math.min(...radii) : this.fallbackRadius;
  }

  private inPicture({ x, y }: ShapePoint): ShapePoint {
    const within = (value: number, side: number) => Math.min(Math.max(value, 0), side - 1);
    return pixelAt(pointAt(within(x, this.size.width), within(y, this.size.height)));
  }
}
