/** A strip along a tile's lower edge, from few branches to many. Pointing previews, a click picks. */

import type { MouseEvent } from "react";
import type { Screen } from "./model/screen";
import type { Tile } from "./model/tile";
import "./tileLevels.css";

/** It is for the mouse alone. The keyboard has + and −, and a finger would hit it by mistake. */
export function TileLevels({ screen, tile }: { screen: Screen; tile: Tile }) {
  const { levels, target } = tile;
  if (levels.length < 2 || !tile.isEditable) return null;

  function rungAt({ clientX, currentTarget }: MouseEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    const at = Math.floor(((clientX - left) / width) * levels.length);
    return levels[Math.min(Math.max(at, 0), levels.length - 1)];
  }
  return (
    <div
      className="tile-levels"
      title="Level of detail"
      aria-hidden
      onPointerMove={(event) => tile.point(tile.editTo(rungAt(event)))}
      onPointerLeave={() => tile.point(undefined)}
      onClick={(event) => screen.chooseLevel(tile, rungAt(event))}
    >
      {levels.map((rung) => (
        <i key={rung} data-rung={rung} data-reached={rung >= target.state.rung} />
      ))}
    </div>
  );
}
