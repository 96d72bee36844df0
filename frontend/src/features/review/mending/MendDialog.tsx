/** Lets a manager paint on a shape or erase from it, and previews the effect on its votes. */

import { useMutation } from "@tanstack/react-query";
import { Brush, Eraser, Hand, Undo2 } from "lucide-react";
import { type KeyboardEvent, useMemo, useState } from "react";
import { api, bodyOf, inItem } from "../../../api/client";
import { refreshAll } from "../../../api/queryClient";
import type { ItemView, MendOutlook, TargetView } from "../../../api/schema";
import { TargetGeometry } from "../../../editor/pruning/geometry/targetGeometry";
import { skeletonPath } from "../../../editor/pruning/pictures/svgPaths";
import { PALETTES, SKELETON_COLOURS } from "../../../editor/shared/canvas/palette";
import { Viewport } from "../../../editor/shared/canvas/viewport";
import { ContrastButton } from "../../../editor/shared/contrast/ContrastButton";
import { useAdjustedPicture } from "../../../editor/shared/contrast/useAdjustedPicture";
import { ZOOM_STEP } from "../../../editor/shared/controls";
import { CanvasSurface } from "../../../editor/shared/panels/Canvas";
import type { ScreenPoint } from "../../../editor/shared/points";
import { ConfirmDialog } from "../../../ui/dialogs/ConfirmDialog";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { Select } from "../../../ui/Form";
import { plural } from "../../../ui/format";
import { useObserved } from "../../../ui/hooks/useObserved";
import { firstClick } from "../../../ui/input/firstClick";
import { DIRECTIONS } from "../../../ui/input/keyboard";
import { useTheme } from "../../../ui/theme";
import { atVersion, type ItemVersion } from "../itemVersion";
import { layersOf } from "./layers";
import { BRUSH, MendModel } from "./mendModel";

const PATH = "/api/v1/items/{item_id}/mendings";
const KEY_STEP = 8; // screen pixels
const HAND = {};

interface Props {
  item: ItemView;
  /** The position of the target to open on. */
  startAt: number;
  onClose(): void;
}

const INSTRUCTIONS = {
  mask: "Paint to close a gap in the shape, or erase to separate parts that should not touch.",
  tracing: "Erase across a strand to cut it off, and paint from its end to its right parent.",
};

export function MendDialog({ item, startAt, onClose }: Props) {
  // The targets stay as they were when the dialog opened. The server refuses outdated strokes.
  const [targets] = useState(item.targets);
  const [shown, setShown] = useState(() => startEditor(targets, startAt));
  const { strokes } = useObserved(shown.model);
  /** What happens once the manager has agreed to lose the strokes. */
  const [leaving, setLeaving] = useState<{ leave(): void }>();
  function show(position: number) {
    const leave = () => setShown(startEditor(targets, position));
    if (strokes.length) setLeaving({ leave });
    else leave();
  }
  const askToClose = strokes.length ? () => setLeaving({ leave: onClose }) : undefined;
  const names = targets.map(({ label }, at) => [at, `${at + 1}. ${label}`]);
  // A browser may let one Escape close both dialogs, so this one stays while the question is open.
  const close = leaving ? undefined : onClose;
  return (
    <Dialog title="Mend the shape" onClose={close} onAskToClose={askToClose} wide holdsWork>
      {targets.length > 1 && (
        <Select
          label="Target"
          options={Object.fromEntries(names)}
          value={shown.position}
          onChange={(event) => show(Number(event.target.value))}
        />
      )}
      <MendEditor key={shown.position} item={item} editor={shown} onDone={onClose} />
      {leaving && (
        <ConfirmDialog
          title={`Discard ${plural(strokes.length, "stroke")}?`}
          action="Discard"
          cancelLabel="Keep mending"
          onConfirm={leaving.leave}
          onClose={() => setLeaving(undefined)}
        >
          <p>The shape has not been mended yet.</p>
        </ConfirmDialog>
      )}
    </Dialog>
  );
}

interface EditorProps {
  item: ItemView;
  editor: ReturnType<typeof startEditor>;
  onDone(): void;
}

function MendEditor({ item, editor, onDone }: EditorProps) {
  const { targetId, geometry, viewport, model, skeleton } = editor;
  const { strokes, erases, radius } = useObserved(model);
  const [isMoving, setIsMoving] = useState(false);
  /** The item's version when the manager last asked for a preview. */
  const [seen, setSeen] = useState<ItemVersion>();
  const body = () => model.mendingOf(targetId);
  const check = useMutation({
    mutationFn: (_: typeof strokes) =>
      bodyOf(api.POST(`${PATH}/outlook`, { ...inItem(item.id), body: body() })),
    onMutate: () => setSeen(item),
  });
  const mend = useMutation({
    mutationFn: () => bodyOf(api.POST(PATH, { ...atVersion(seen ?? item), body: body() })),
    onSuccess: () => refreshAll().then(onDone),
    onError: () => refreshAll().then(() => setSeen(undefined)),
  });
  const isChecked = check.variables === strokes;
  const [preview, error] = isChecked ? [check.data, check.error ?? mend.error] : [];
  const theme = useTheme();
  const photograph = useAdjustedPicture(
    item.dataset_id,
    item.has_preview ? { itemId: item.id } : undefined,
  );
  const { picture } = photograph;
  const shown = preview?.skeleton ?? skeleton;
  const layers = useMemo(() => {
    const colour = SKELETON_COLOURS.blue[picture ? "dark" : theme];
    return layersOf(model, {
      geometry,
      palette: PALETTES[theme],
      colour,
      picture,
      skeleton: shown,
    });
  }, [model, geometry, theme, picture, shown]);

  function choose(tool: "paint" | "erase" | "move") {
    setIsMoving(tool === "move");
    model.setBrush({ erases: tool === "erase" });
  }
  /** The brush stays in the middle, and the picture moves under it. */
  function press(event: KeyboardEvent) {
    const middle = () =>
      viewport.toShape({ x: viewport.width / 2, y: viewport.height / 2 } as ScreenPoint);
    const [from, direction] = [middle(), DIRECTIONS[event.key]];
    if (direction) viewport.pan(-KEY_STEP * direction[0], -KEY_STEP * direction[1]);
    else if (event.key === "." || event.key === ",")
      viewport.zoom(ZOOM_STEP ** (event.key === "." ? 1 : -1));
    else if (event.key !== " ") return;
    event.preventDefault();
    if (event.key === " " || (direction && event.shiftKey)) model.extend(from, middle());
    else model.point(middle());
  }
  const tools = [
    ["paint", "Paint", Brush, !isMoving && !erases],
    ["erase", "Erase", Eraser, !isMoving && erases],
    ["move", "Move", Hand, isMoving],
  ] as const;
  return (
    <>
      <div className="row wrap">
        <div className="segmented brushes">
          {tools.map(([tool, name, Icon, isChosen]) => (
            <button key={tool} type="button" aria-pressed={isChosen} onClick={() => choose(tool)}>
              <Icon aria-hidden /> {name}
            </button>
          ))}
        </div>
        <label className="brush-size">
          Width
          <input
            type="range"
            min={1}
            max={80}
            value={2 * radius}
            onChange={(event) => model.setBrush({ radius: event.target.valueAsNumber / 2 })}
          />
          <output>{2 * radius} px</output>
        </label>
        <span className="spacer" />
        <button
          type="button"
          className="button"
          disabled={!strokes.length}
          onClick={() => model.undo()}
        >
          <Undo2 aria-hidden /> Undo
        </button>
        {item.has_preview && <ContrastButton of={photograph} />}
      </div>
      <div
        className="mending"
        role="application"
        aria-label="The arrow keys move the brush, and paint with Shift. Comma and full stop zoom."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys that its label names
        tabIndex={0}
        onKeyDown={press}
        onKeyUp={({ key }) => (key === "Shift" || key === " ") && model.endStroke()}
      >
        <CanvasSurface
          editor={model}
          viewport={viewport}
          layers={layers}
          tool={isMoving ? HAND : BRUSH}
          box={geometry.box}
          cursor={isMoving ? "move" : "box"}
          label={`The shape, with ${plural(strokes.length, "stroke")}`}
        />
      </div>
      <div role="status">
        {preview ? (
          <MendPreview item={item} {...preview} />
        ) : (
          <p className="muted">
            {model.isFull
              ? "You have reached the limit of strokes for one repair. Apply it, and then start another."
              : `${INSTRUCTIONS[geometry.axis.stored.tracing ? "tracing" : "mask"]} Scroll or pinch to zoom.`}
          </p>
        )}
      </div>
      {error && (
        <p className="error" role="alert">
          {error.message}
        </p>
      )}
      <div className="row end">
        {preview?.changes_shape ? (
          <button
            type="button"
            className="button primary"
            disabled={mend.isPending}
            onClick={firstClick(() => mend.mutate())}
          >
            Mend it
          </button>
        ) : (
          <button
            type="button"
            className="button primary"
            disabled={!strokes.length || (isChecked && !error)}
            onClick={() => check.mutate(strokes)}
          >
            {isChecked && check.isPending ? "Working it out…" : "See what changes"}
          </button>
        )}
      </div>
    </>
  );
}

function startEditor(targets: TargetView[], position: number) {
  const { id, axis, decision, opening, opening_markup } = targets[position];
  const geometry = new TargetGeometry(axis);
  const { depths } = geometry.axis.stored;
  const usualRadius = Math.sqrt(Int32Array.from(depths).sort()[depths.length >> 1]);
  return {
    position,
    targetId: id,
    geometry,
    viewport: new Viewport({ hasControls: false }),
    model: new MendModel(Math.min(Math.max(Math.round(2 * usualRadius - 1), 2), 16) / 2),
    skeleton: skeletonPath(geometry, decision ?? { tips: opening, ...opening_markup }),
  };
}

function MendPreview({ item, changes_shape, votes }: MendOutlook & { item: ItemView }) {
  if (!changes_shape) return <p className="muted">These strokes change nothing.</p>;
  const askedAgain = votes.filter((vote) => !vote.is_carried).map((vote) => vote.username);
  const transferred = votes.length - askedAgain.length;
  const review = item.is_gold ? "Its review and its gold mark" : "Its review";
  return (
    <div className="stack tight">
      <p>
        The new skeleton is shown.{" "}
        {votes.length
          ? `${transferred} of ${plural(votes.length, "vote")} will be transferred to it.`
          : "It has no vote yet."}{" "}
        <span className="muted">Undoing the repairs brings everything back.</span>
      </p>
      {askedAgain.length > 0 && (
        <p className="warning">
          <bdi>{new Intl.ListFormat("en-GB").format(askedAgain)}</bdi> edited the part that changes,
          and will be asked to vote again, starting from the rest of their answer.
        </p>
      )}
      {item.is_reviewed && <p className="warning">{review} will stop counting.</p>}
    </div>
  );
}
