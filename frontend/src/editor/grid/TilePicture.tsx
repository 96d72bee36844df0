/** A tile's picture: the shape or its photograph on a canvas, and the skeleton over it as SVG. */

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useTheme } from "../../ui/theme";
import type { Size } from "../../ui/tiles/layout";
import { tipsAfter } from "../pruning/model/edits";
import type { TargetHistory } from "../pruning/model/targetHistory";
import { segmentsPath } from "../pruning/pictures/svgPaths";
import { PALETTES, type Palette } from "../shared/canvas/palette";
import { indicesWhere, Pen } from "../shared/canvas/pen";
import { Viewport } from "../shared/canvas/viewport";
import type { Screen } from "./model/screen";
import type { Tile } from "./model/tile";
import { type Crop, loadCrop, loadedCrop } from "./photographs";
import { useTilePointer } from "./useTilePointer";

const RETRY_MS = 3000;
/** As many ends as there are keys from 1 to 9. */
const NUMBERED_ENDS = 9;

export function TilePicture({ screen, tile, size }: { screen: Screen; tile: Tile; size: Size }) {
  const { target, task } = tile;
  const { width, height } = size;
  const viewport = useMemo(() => {
    const fitted = new Viewport({ hasControls: false });
    fitted.resize(width, height);
    fitted.fit(target.geometry.box);
    return fitted;
  }, [target, width, height]);
  const canvas = useRef<HTMLCanvasElement>(null);
  const palette = PALETTES[useTheme()];
  const { crop, hasFailed } = useCrop(tile);
  const isReady = crop !== undefined || !task.work.task.item.is_photograph;
  useLayoutEffect(() => {
    if (canvas.current) drawBackdrop(new Pen(canvas.current, viewport), target, palette, crop);
  }, [viewport, target, palette, crop]);
  // Another target in this tile must be seen anew.
  useLayoutEffect(() => (isReady ? tile.show() : undefined), [tile, target, isReady]);
  const { stroke, handlers } = useTilePointer(screen, tile, viewport);

  if (!isReady) {
    return (
      <p className="tile-picture tile-message" style={size} data-waits={!hasFailed}>
        {hasFailed && "The photograph has not loaded. Trying again."}
      </p>
    );
  }
  const { left, top, right, bottom } = viewport.visible;
  return (
    <div className="tile-picture" style={size} data-photograph={Boolean(crop)} {...handlers}>
      <canvas ref={canvas} />
      <svg viewBox={`${left} ${top} ${right - left} ${bottom - top}`} aria-hidden>
        <TileSkeleton tile={tile} pixel={1 / viewport.scale} />
        {screen.current === tile && <EndNumbers tile={tile} pixel={1 / viewport.scale} />}
        {stroke && <polyline points={stroke.map(({ x, y }) => `${x},${y}`).join(" ")} />}
      </svg>
    </div>
  );
}

/** `pixel` is the size of one of the screen's pixels, in the picture's. */
function TileSkeleton({ tile, pixel }: { tile: Tile; pixel: number }) {
  const { geometry, skeleton } = tile.target;
  const { axis, kept, tips } = skeleton;
  const pathWhere = (test: (segment: number) => unknown) =>
    segmentsPath(geometry, indicesWhere(kept.length, test));
  const lines = pathWhere((at) => kept[at]);
  const ghosts = segmentsPath(geometry, new Set(tile.ghosts.flatMap(({ segments }) => segments)));
  const nextTips = tile.pointed ? tipsAfter(skeleton, tile.pointed) : tips;
  const next = tile.pointed ? axis.keptSegments(nextTips) : kept;
  const { ends } = tile;
  return (
    <>
      <path className="halo ghost" d={ghosts} />
      <path className="line ghost" d={ghosts} />
      <path className="halo" d={lines} />
      <path className="line" d={lines} />
      {tile.pointed && <path className="removed" d={pathWhere((at) => kept[at] && !next[at])} />}
      {tile.pointed && <path className="added" d={pathWhere((at) => !kept[at] && next[at])} />}
      {[...new Set([...ends, ...nextTips])].map((tip) => {
        const [isKept, willBe] = [tips.includes(tip), nextTips.includes(tip)];
        return (
          <circle
            key={tip}
            cx={axis.nodes[tip].x}
            cy={axis.nodes[tip].y}
            r={(isKept !== willBe ? 5 : isKept ? 3.5 : 2.5) * pixel}
            className={isKept === willBe ? undefined : isKept ? "removed" : "added"}
            data-tip={tip}
            data-kept={isKept}
          />
        );
      })}
    </>
  );
}

function EndNumbers({ tile, pixel }: { tile: Tile; pixel: number }) {
  const { axis, tips } = tile.target.skeleton;
  return (
    <g className="numbers">
      {tile.ends.slice(0, NUMBERED_ENDS).map((tip, at) => (
        <g
          key={tip}
          transform={`translate(${axis.nodes[tip].x} ${axis.nodes[tip].y}) scale(${pixel})`}
          data-ghost={!tips.includes(tip)}
        >
          <rect x={-7.5} y={-7.5} width={15} height={15} rx={4} />
          <text y={4}>{at + 1}</text>
        </g>
      ))}
    </g>
  );
}

/** A photograph is dimmed round its object, so that the object stands out. */
function drawBackdrop(pen: Pen, { geometry }: TargetHistory, palette: Palette, crop?: Crop): void {
  const outline = pen.outline(geometry);
  if (!crop) {
    pen.fill(outline, palette.shape);
    pen.stroke(outline, palette.boundary, 1);
    return;
  }
  const [left, top, width, height] = crop.area;
  pen.context.drawImage(crop.bitmap, left - 0.5, top - 0.5, width, height);
  const surroundings = new Path2D(outline);
  surroundings.rect(left - 0.5, top - 0.5, width, height);
  pen.context.fillStyle = "#0a100ea0";
  pen.context.fill(surroundings, "evenodd");
  pen.stroke(outline, "#ffffffd0", 1);
}

function useCrop(tile: Tile): { crop?: Crop; hasFailed: boolean } {
  const [failures, setFailures] = useState(0);
  const crop = loadedCrop(tile);
  const { editor, task } = tile.task.work;
  const isWanted = task.item.is_photograph && !crop;
  useEffect(() => {
    if (!isWanted) return;
    let [timer, isOver] = [0, false];
    const load = () =>
      loadCrop(tile).then(
        () => tile.redraw(),
        () => {
          if (isOver) return;
          setFailures((count) => count + 1);
          timer = window.setTimeout(load, RETRY_MS);
        },
      );
    load();
    return () => {
      isOver = true;
      clearTimeout(timer);
    };
  }, [tile, editor, isWanted]);
  return { crop, hasFailed: failures > 0 };
}
