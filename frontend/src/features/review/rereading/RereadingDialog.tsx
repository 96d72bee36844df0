/** Previews what reading one item or all drawn items again would do, and starts it. */

import { useState } from "react";
import { Link } from "wouter";
import type { ItemRereading, ItemView } from "../../../api/schema";
import { ActionButton } from "../../../ui/ActionButton";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { Select } from "../../../ui/Form";
import { formatCount, plural } from "../../../ui/format";
import { JobResult } from "../../../ui/JobResult";
import { SketchPicture } from "../../../ui/SketchPicture";
import { toasts } from "../../../ui/Toasts";
import { OPTION_LABELS, TRACING_UNITS, withOptionLabels } from "../../imports/optionLabels";
import { describeCost, describeLoss } from "./costs";
import { reread, type TracingUnit, useRereadingPreview } from "./requests";

const MOST_ROWS = 100;

interface Props {
  datasetId: number;
  /** Without it, the dialog is about all the dataset's drawn items. */
  item?: ItemView;
  onClose(): void;
}

export function RereadingDialog(props: Props) {
  const [unit, setUnit] = useState<TracingUnit>("auto");
  const [afterId, setAfterId] = useState<number>();
  const title = props.item ? "Read its tracing again" : "Read the tracings again";
  return (
    <Dialog title={title} onClose={props.onClose} wide>
      <Select
        label={OPTION_LABELS.tracing_unit}
        help="It applies only to a file that states no unit."
        options={TRACING_UNITS}
        value={unit}
        onChange={(event) => setUnit(event.target.value as TracingUnit)}
      />
      <Preview key={`${unit} ${afterId}`} {...props} {...{ unit, afterId }} onSkip={setAfterId} />
    </Dialog>
  );
}

interface PreviewProps extends Props {
  unit: TracingUnit;
  afterId?: number;
  onSkip(lastId: number): void;
}

function Preview({ datasetId, item, unit, afterId, onSkip, onClose }: PreviewProps) {
  const asked = { tracing_unit: unit, item_id: item?.id, after_id: afterId };
  const query = useRereadingPreview(datasetId, asked);
  async function start(chosen: ItemRereading[]) {
    const left = chosen.length - (await reread(datasetId, chosen, unit));
    if (left) toasts.show(`${plural(left, "item")} changed meanwhile, and will not be read again.`);
    onClose();
  }
  return (
    <JobResult query={query} doing="Working out what would change">
      {({ items, later_items }) => {
        if (!items.length) return <p>Nothing is left to read again.</p>;
        const readable = items.filter(({ refusal }) => !refusal);
        const free = readable.filter((each) => !describeLoss([each]));
        return (
          <>
            {item ? <OneItem item={item} outcome={items[0]} /> : <ManyItems items={items} />}
            {later_items > 0 && (
              <div className="row wrap">
                <span className="spacer">
                  This preview leaves out {plural(later_items, "later item")}.
                </span>
                <button
                  type="button"
                  className="button"
                  onClick={() => onSkip(items[items.length - 1].id)}
                >
                  Skip to the next items
                </button>
              </div>
            )}
            {readable.length > 0 && (
              <>
                <p className={free.length < readable.length ? "warning" : undefined}>
                  {describeCost(readable)}
                </p>
                <p className="muted">
                  Nothing is deleted. Undo on an item's page brings back its drawing, with all its
                  work. Existing releases do not change.
                </p>
                <div className="row end wrap">
                  {free.length > 0 && free.length < readable.length && (
                    <ActionButton act={() => start(free)}>
                      Read only the {formatCount(free.length)} with no cost
                    </ActionButton>
                  )}
                  <ActionButton className="button primary" act={() => start(readable)}>
                    Read {item ? "it" : plural(readable.length, "item")} again
                  </ActionButton>
                </div>
              </>
            )}
          </>
        );
      }}
    </JobResult>
  );
}

const changesOf = ({ is_moved, notes }: ItemRereading) => [
  ...(is_moved ? ["Its tracing gets another size or place."] : []),
  ...new Set(notes.map(withOptionLabels)),
];

function OneItem({ item, outcome }: { item: ItemView; outcome: ItemRereading }) {
  if (outcome.refusal) return <p className="error">{withOptionLabels(outcome.refusal)}</p>;
  return (
    <>
      <div className="before-after low">
        <figure>
          <SketchPicture item={item} sketches={item.targets.map(({ sketch }) => sketch)} />
          <figcaption>Now</figcaption>
        </figure>
        <figure>
          <SketchPicture item={item} sketches={outcome.sketches} />
          <figcaption>Read again</figcaption>
        </figure>
      </div>
      {changesOf(outcome).map((change) => (
        <p key={change}>{change}</p>
      ))}
    </>
  );
}

function ManyItems({ items }: { items: ItemRereading[] }) {
  const concern = (item: ItemRereading) => (item.refusal ? 2 : describeLoss([item]) ? 1 : 0);
  const shown = [...items].sort((a, b) => concern(b) - concern(a)).slice(0, MOST_ROWS);
  return (
    <>
      <table>
        <thead>
          <tr>
            <th scope="col">Item</th>
            <th scope="col">Cost</th>
            <th scope="col">Notes</th>
          </tr>
        </thead>
        <tbody>
          {shown.map((item) => (
            <tr key={item.id}>
              <th scope="row">
                <Link href={`/items/${item.id}`}>{item.name}</Link>
              </th>
              <td>{item.refusal ? "Not read" : describeLoss([item]) || "None"}</td>
              <td>{item.refusal ? withOptionLabels(item.refusal) : changesOf(item).join(" ")}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {shown.length < items.length && (
        <p className="muted">
          {MOST_ROWS} of {plural(items.length, "item")} are listed, those with a cost first.
        </p>
      )}
    </>
  );
}
