import { Ban, Ellipsis, Flag, type LucideIcon, Maximize2, SkipForward } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import { plural } from "../../ui/format";
import { useObserved } from "../../ui/hooks/useObserved";
import type { Size } from "../../ui/tiles/layout";
import { flagIn } from "../pruning/model/objection";
import type { GridControls } from "./commands";
import type { Tile } from "./model/tile";
import { TileLevels } from "./TileLevels";
import { TilePicture } from "./TilePicture";

interface Props extends Size {
  controls: GridControls;
  tile: Tile;
  isCurrent: boolean;
  /** Whether Tab stops at this tile. The arrow keys reach the others. */
  isTabStop: boolean;
}

export const TileView = memo(function TileView(props: Props) {
  const { controls, isCurrent, isTabStop, width, height } = props;
  const { flow, screen } = controls;
  const tile = useObserved(props.tile);
  const { target, task, state, pointed } = tile;
  const { item, id } = task.work.task;
  const name = target.target.label || item.name;
  const mark = markOf(tile);
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (!isCurrent && element.current?.matches(":focus-within"))
      (document.activeElement as HTMLElement).blur();
  }, [isCurrent]);

  const description = [
    name,
    plural(target.skeleton.tips.length, "endpoint"),
    plural(tile.ghosts.length, "ghost"),
    mark?.text,
  ];
  const action = (label: string, Icon: LucideIcon, act: () => void) => (
    <button
      type="button"
      className="icon-button"
      aria-label={`${label}: ${name}`}
      title={label}
      tabIndex={isTabStop ? 0 : -1}
      disabled={state === "gone"}
      onClick={act}
    >
      <Icon aria-hidden />
    </button>
  );
  return (
    <li
      ref={element}
      className="grid-tile"
      aria-label={description.filter(Boolean).join(", ")}
      aria-current={isCurrent}
      tabIndex={isTabStop ? 0 : -1}
      data-task={id}
      data-target={target.target.id}
      data-item={item.name}
      data-state={state}
      data-marked={Boolean(mark)}
      data-pointed={pointed && (pointed.obstacle ? "obstacle" : "edit")}
      onFocus={() => screen.choose(tile)}
      onPointerMove={() => screen.choose(tile)}
    >
      {state === "gone" ? (
        <p className="tile-picture tile-message" style={{ width, height }}>
          {task.gone}
        </p>
      ) : (
        <TilePicture screen={screen} tile={tile} size={{ width, height }} />
      )}
      {mark && state !== "gone" && (
        <span className="tile-mark" aria-hidden>
          <mark.Icon /> {mark.text}
        </span>
      )}
      <div className="tile-caption" style={{ width }}>
        {/* Among all the names, one that is out of order would give an attention check away. */}
        <span className="clipped">{isCurrent ? name : target.target.label}</span>
        {task.work.lost && state !== "gone" && <span className="badge">Will not count</span>}
        <span className="spacer" />
        {action("Open in the editor", Maximize2, () => flow.openInEditor(tile))}
        {action("Skip, flag or call unusable", Ellipsis, () => controls.openMenu(tile))}
      </div>
      {isCurrent && <TileLevels screen={screen} tile={tile} />}
    </li>
  );
});

/** What the person has said of a tile in place of giving its skeleton. */
function markOf({ task, target }: Tile): { Icon: LucideIcon; text: string } | undefined {
  const { objection } = target;
  if (task.leaving?.kind === "skip") return { Icon: SkipForward, text: "Skipped" };
  if (task.leaving || flagIn(objection)) return { Icon: Flag, text: "Flagged" };
  return objection && { Icon: Ban, text: "Unusable" };
}
