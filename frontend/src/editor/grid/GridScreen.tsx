/** A screen of tiles, all in view, with the buttons that act on the whole of it. */

import "./grid.css";
import { Check, type LucideIcon, Redo2, StepBack, Undo2 } from "lucide-react";
import { type CSSProperties, useEffect, useMemo, useRef, useState } from "react";
import { useObserved } from "../../ui/hooks/useObserved";
import { firstClick } from "../../ui/input/firstClick";
import { handleKey } from "../../ui/input/keyboard";
import { IS_TOUCH } from "../../ui/input/touch";
import { toasts } from "../../ui/Toasts";
import { useTheme } from "../../ui/theme";
import { arrange, type Size } from "../../ui/tiles/layout";
import { appearance } from "../shared/canvas/appearance";
import { PALETTES, SKELETON_COLOURS } from "../shared/canvas/palette";
import type { Command, DialogName } from "../shared/controls";
import { Key } from "../shared/panels/CommandButton";
import { COMMANDS, type GridControls } from "./commands";
import { GridHint } from "./GridHint";
import type { GridFlow } from "./model/gridFlow";
import type { Tile } from "./model/tile";
import { MAX_ASPECT } from "./photographs";
import { TileMenu } from "./TileMenu";
import { TileView } from "./TileView";

// These are in CSS pixels. The style sheet gets them as variables.
const [GAP, MAX_SIDE] = [8, 440];
const CAPTION = IS_TOUCH ? 36 : 28;

/** On a narrow screen the hint has a line of its own. */
const footerHeight = () => (matchMedia("(width < 35rem)").matches ? 84 : 56);

/** The room for the tiles, each with one gap. */
export const tileAreaIn = ({ width, height }: Size): Size => ({
  width: width - GAP,
  height: height - footerHeight() - GAP,
});

interface Props {
  flow: GridFlow;
  size: Size;
  openDialog(dialog: DialogName): void;
}

export function GridScreen({ flow, size, openDialog }: Props) {
  const screen = useObserved(flow.screen);
  const { tiles, current } = screen;
  const { columns, picture } = layOut(tiles.length, tileAreaIn(size));
  const list = useRef<HTMLUListElement>(null);
  const [menu, openMenu] = useState<Tile>();
  const controls = useMemo((): GridControls => {
    const elementOf = (tile?: Tile) =>
      list.current?.children[screen.tiles.indexOf(tile as Tile)] as HTMLElement | undefined;
    function confirm() {
      const inView = screen.tiles.filter((tile) => isInView(elementOf(tile)));
      if (inView.length < screen.tiles.length)
        toasts.show("Only the tiles that are wholly in view are confirmed. Zoom out to see all.");
      flow.confirm((tile) => inView.includes(tile));
    }
    const focusCurrent = () => elementOf(screen.current)?.focus({ preventScroll: true });
    return { flow, screen, columns, confirm, focusCurrent, openDialog, openMenu };
  }, [flow, screen, columns, openDialog]);
  useEffect(() => {
    const listen = (event: KeyboardEvent) => handleKey(event, COMMANDS, controls);
    window.addEventListener("keydown", listen);
    return () => window.removeEventListener("keydown", listen);
  }, [controls]);

  const button = (command: Command<GridControls>, Icon: LucideIcon, isEnabled: boolean) => (
    <button
      type="button"
      className="icon-button"
      aria-label={command.label}
      disabled={!isEnabled}
      onClick={() => command.run(controls)}
    >
      <Icon aria-hidden />
      <span className="tooltip" aria-hidden>
        {command.label} <Key of={command} />
      </span>
    </button>
  );
  return (
    <main className="grid-screen" style={useStyleVariables(columns)}>
      <ul ref={list} className="grid-tiles" aria-label="Targets">
        {tiles.map((tile) => (
          <TileView
            key={`${tile.task.work.task.id} ${tile.index}`}
            controls={controls}
            tile={tile}
            isCurrent={tile === current}
            isTabStop={tile === (current ?? tiles[0])}
            {...picture}
          />
        ))}
      </ul>
      <section className="grid-actions" aria-label="Actions">
        {button(COMMANDS.previous, StepBack, flow.canGoBack)}
        {button(COMMANDS.undo, Undo2, screen.canUndo)}
        {button(COMMANDS.redo, Redo2, screen.canRedo)}
        <GridHint screen={screen} />
        <button type="button" className="button primary" onClick={firstClick(controls.confirm)}>
          <Check aria-hidden /> Confirm all <Key of={COMMANDS.confirm} />
        </button>
      </section>
      {menu && tiles.includes(menu) && (
        <TileMenu controls={controls} tile={menu} onClose={() => openMenu(undefined)} />
      )}
    </main>
  );
}

function layOut(count: number, area: Size): { columns: number; picture: Size } {
  const { columns, rows } = arrange(count, area);
  const [across, down] = [area.width / columns - GAP, area.height / rows - GAP - CAPTION];
  const side = (room: number, other: number) =>
    Math.max(Math.floor(Math.min(room, MAX_SIDE, MAX_ASPECT * other)), 1);
  return { columns, picture: { width: side(across, down), height: side(down, across) } };
}

/** Pinching zooms the page without resizing it, and can put a tile out of view. */
function isInView(element?: HTMLElement): boolean {
  if (!element) return false;
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const { offsetLeft, offsetTop, width, height } = window.visualViewport as VisualViewport;
  const overhangs = [
    offsetLeft - left,
    offsetTop - top,
    right - offsetLeft - width,
    bottom - offsetTop - height,
  ];
  return Math.max(...overhangs) < 1;
}

function useStyleVariables(columns: number): CSSProperties {
  const theme = useTheme();
  const { halo, removed, added } = PALETTES[theme];
  return {
    "--columns": columns,
    "--gap": `${GAP}px`,
    "--footer": `${footerHeight()}px`,
    "--caption": `${CAPTION}px`,
    "--skeleton": SKELETON_COLOURS[useObserved(appearance).value.colour][theme],
    "--halo": halo,
    "--removed": removed,
    "--added": added,
  } as CSSProperties;
}
