import { Maximize2 } from "lucide-react";
import { useMemo } from "react";
import { TargetGeometry } from "../../../editor/pruning/geometry/targetGeometry";
import { formatShare } from "../../../ui/format";
import { targetName } from "../targets/TargetList";
import { TargetPicture } from "../targets/TargetPicture";
import type { Tile } from "./acceptingModel";

interface Props {
  tile: Tile;
  isLeftOut: boolean;
  /** Whether the keys act on it. */
  isCurrent: boolean;
  onToggle(): void;
  onOpen(): void;
}

/** A target's decision. A click leaves its whole item out. */
export function DecidedTile({ tile, isLeftOut, isCurrent, onToggle, onOpen }: Props) {
  const { item, target, position } = tile;
  const geometry = useMemo(() => new TargetGeometry(target.axis), [target.axis]);
  const name = item.targets.length > 1 ? `${item.name}, ${targetName(item, position)}` : item.name;
  return (
    <li className="tile decided" data-left-out={isLeftOut} aria-current={isCurrent} title={name}>
      <TargetPicture item={item} geometry={geometry} verdict={target} isFinal />
      <div className="row">
        <button
          type="button"
          className="pick clipped"
          aria-label={`Leave out ${name}`}
          aria-pressed={isLeftOut}
          onClick={onToggle}
        >
          {target.label || item.name}
        </button>
        <span className="spacer" />
        {target.agreement !== null && target.agreement < 1 && (
          <small>{formatShare(target.agreement)}</small>
        )}
        <button type="button" className="icon-button" aria-label={`Open ${name}`} onClick={onOpen}>
          <Maximize2 aria-hidden />
        </button>
      </div>
      {(isLeftOut || target.unusable) && (
        <span className="badge doubtful">{isLeftOut ? "Left out" : "Unusable"}</span>
      )}
    </li>
  );
}
