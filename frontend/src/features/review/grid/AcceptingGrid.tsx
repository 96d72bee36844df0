/** Shows a manager a screen of decided targets, which one key accepts. */

import { ArrowLeft, CheckCheck, CircleCheck, Flag } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Link } from "wouter";
import { queryClient } from "../../../api/queryClient";
import type { DatasetView, ItemView } from "../../../api/schema";
import { formatCount, plural } from "../../../ui/format";
import { useObserved } from "../../../ui/hooks/useObserved";
import { firstClick } from "../../../ui/input/firstClick";
import { useInputGuard } from "../../../ui/input/inputGuard";
import { DIRECTIONS } from "../../../ui/input/keyboard";
import { useKeys } from "../../../ui/input/useKeys";
import { Failure, Loaded, Notice, Waiting } from "../../../ui/Loaded";
import { itemPictureUrl } from "../../../ui/SketchPicture";
import { arrange, capacityOf } from "../../../ui/tiles/layout";
import { useSize } from "../../../ui/tiles/useSize";
import { ItemReview } from "../ItemReview";
import { targetQuery } from "../links";
import { acceptingSourceOf, itemQuery, useItem } from "../requests";
import { AcceptingModel, type Order, type Tile } from "./acceptingModel";
import { DecidedTile } from "./DecidedTile";
import { GridNotices } from "./GridNotices";

const ORDERS: Record<Order, string> = { agreement: "Doubtful first", label: "By label" };

interface Props {
  dataset: DatasetView;
  order: Order;
  onOrder(order: Order): void;
  /** The control that changes to one item at a time. */
  switcher: ReactNode;
}

export function AcceptingGrid(props: Props) {
  const { dataset, order } = props;
  const start = () => new AcceptingModel(acceptingSourceOf(dataset.id, order), order);
  const [model, setModel] = useState(start);
  const [opened, setOpened] = useState<Tile>();
  useEffect(() => void model.read(), [model]);
  async function close({ item }: Tile) {
    const query = itemQuery(item.id);
    await queryClient.prefetchQuery({ ...query, retry: false });
    const now = queryClient.getQueryData<ItemView>(query.queryKey);
    if (now) model.notice(now);
    setOpened(undefined);
  }
  return opened ? (
    <OpenedTile dataset={dataset} tile={opened} onClose={() => close(opened)} />
  ) : (
    <Screen {...props} model={model} onOpen={setOpened} onRestart={() => setModel(start)} />
  );
}

function OpenedTile(props: { dataset: DatasetView; tile: Tile; onClose(): void }) {
  const { dataset, tile, onClose } = props;
  useKeys({ Escape: onClose });
  return (
    <>
      <div className="row review-bar">
        <button type="button" className="button small" onClick={onClose}>
          <ArrowLeft aria-hidden /> Back to the grid <kbd aria-hidden>Esc</kbd>
        </button>
        <h2 className="clipped">
          <Link href={`/items/${tile.item.id}?${targetQuery(tile.position)}`}>
            {tile.item.name}
          </Link>
        </h2>
      </div>
      <Loaded query={useItem(tile.item.id)}>
        {(item) => (
          <ItemReview
            {...{ item, dataset }}
            origin="grid"
            startAt={tile.position}
            onDone={onClose}
          />
        )}
      </Loaded>
    </>
  );
}

interface ScreenProps extends Props {
  model: AcceptingModel;
  onOpen(tile: Tile): void;
  onRestart(): void;
}

function Screen({ model, dataset, order, onOrder, switcher, onOpen, onRestart }: ScreenProps) {
  const { tiles, leftOut, accepted, remaining, flagged, readError, sending } = useObserved(model);
  const area = useRef<HTMLDivElement>(null);
  const size = useSize(area);
  const capacity = size ? capacityOf(size) : 0;
  const screen = size && model.screen(capacity);
  const { columns, rows } = arrange(screen?.length ?? 0, size ?? { width: 1, height: 1 });
  const { complete, continuing } = model.outcomeOf(screen ?? []);
  const [cursor, setCursor] = useState<Tile>();
  const current = screen?.find((tile) => tile === cursor);
  const confirm = () => screen && model.confirm(screen);
  function move([dx, dy]: readonly [number, number]) {
    const to = current && screen ? screen.indexOf(current) + dx + dy * columns : 0;
    setCursor(screen?.[to] ?? current);
  }
  // A screen that gains a tile is a new screen too.
  useInputGuard(screen?.map(({ target }) => target.id).join());
  useKeys({
    ...Object.fromEntries(Object.entries(DIRECTIONS).map(([key, by]) => [key, () => move(by)])),
    Enter: confirm,
    " ": () => current && model.toggle(current),
    e: () => current && onOpen(current),
  });
  const upcoming = new Set(tiles.slice(capacity, 2 * capacity).map(({ item }) => item));
  return (
    <div className="accepting">
      <div className="row review-bar">
        <select
          aria-label="Order"
          value={order}
          onChange={({ target }) => onOrder(target.value as Order)}
        >
          {Object.entries(ORDERS).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </select>
        {flagged > 0 && (
          <Link href={`/datasets/${dataset.id}/review`} className="row flagged">
            <Flag aria-hidden /> {formatCount(flagged)} to see one by one
          </Link>
        )}
        <span className="spacer" />
        {screen && (
          <span className="muted">
            {formatCount(accepted)} accepted · {formatCount(Math.max(remaining, 0))} to review
          </span>
        )}
        {switcher}
      </div>
      <GridNotices model={model} />
      <div ref={area} className="accepting-area">
        {screen?.length ? (
          <ul
            aria-label="Decisions"
            style={{ grid: `repeat(${rows}, minmax(0, 1fr)) / repeat(${columns}, minmax(0, 1fr))` }}
          >
            {screen.map((tile) => (
              <DecidedTile
                key={tile.target.id}
                tile={tile}
                isLeftOut={leftOut.has(tile.item.id)}
                isCurrent={tile === current}
                onToggle={() => model.toggle(tile)}
                onOpen={() => onOpen(tile)}
              />
            ))}
          </ul>
        ) : readError ? (
          <Failure error={readError} onRetry={() => model.read()} />
        ) : !screen || sending ? (
          <Waiting />
        ) : (
          <Notice
            icon={CircleCheck}
            title={accepted || leftOut.size ? "That was the last screen" : "Nothing to accept"}
          >
            <p>
              The grid shows the decided items that have no review. Those that you left out are
              still in the queue.
            </p>
            <button type="button" className="button" onClick={onRestart}>
              Look again
            </button>
          </Notice>
        )}
      </div>
      <div className="row accepting-bar" data-hidden={!screen?.length}>
        <small className="spacer">
          {continuing.length > 0
            ? `${plural(continuing.length, "item")} here ${continuing.length > 1 ? "have" : "has"} more targets to show first. `
            : "Pick a tile to leave its item out. "}
          <span className="keys">
            <kbd>← ↑ ↓ →</kbd> Move <kbd>Space</kbd> Leave out <kbd>E</kbd> Open
          </span>
        </small>
        <button type="button" className="button primary" onClick={firstClick(confirm)}>
          <CheckCheck aria-hidden />{" "}
          {complete.length ? `Accept ${plural(complete.length, "item")}` : "Next screen"}{" "}
          <kbd aria-hidden>Enter</kbd>
        </button>
      </div>
      {[...upcoming].map(
        ({ id, has_preview }) =>
          // This loads the next screen's photographs.
          has_preview && <img key={id} src={itemPictureUrl(id)} alt="" hidden />,
      )}
    </div>
  );
}
