/** Says in which scale an item is measured and why, and lets a manager set another. */

import { Fragment } from "react";
import { api, bodyOf, inItem } from "../../api/client";
import { refreshAll } from "../../api/queryClient";
import type { DatasetView, ItemView } from "../../api/schema";
import { Field, Form } from "../../ui/Form";
import { toasts } from "../../ui/Toasts";
import {
  DEFAULT_UNIT,
  describeSize,
  PIXEL_HEIGHT,
  PIXEL_SIZE,
  SCALE_ORIGINS,
  scaleOf,
  UNIT,
} from "../datasets/settings/scale";

export function ItemScaleCard({ item, dataset }: { item: ItemView; dataset: DatasetView }) {
  const { pixel_size, pixel_height, unit, stated_scale: stated } = item;
  async function save(fields: Record<string, string>) {
    const body = { ...scaleOf(fields), as_read: { pixel_size, pixel_height, unit } };
    const request = api.PUT("/api/v1/items/{item_id}/scale", { ...inItem(item.id), body });
    await bodyOf(request).finally(refreshAll);
    toasts.show("The pixel size is saved.");
  }
  const fallback = dataset.pixel_size
    ? `the dataset's pixel size applies, which is ${describeSize(dataset)}`
    : stated
      ? `the size from ${SCALE_ORIGINS[stated.origin]} applies, which is ${describeSize(stated)}`
      : "lengths are in pixels";
  return (
    <section className="card narrow" aria-label="Scale">
      <h2>Scale</h2>
      <p>{describeScale(item, dataset)}</p>
      <Form action="Save the scale" onSubmit={save} quiet>
        <Fragment key={`${pixel_size} ${pixel_height} ${unit}`}>
          <div className="pair">
            <Field
              name="pixel_size"
              {...PIXEL_SIZE}
              defaultValue={pixel_size ?? ""}
              help={`If you leave it empty, ${fallback}.`}
            />
            <Field
              name="unit"
              {...UNIT}
              defaultValue={item.scale.unit === "px" ? DEFAULT_UNIT : item.scale.unit}
            />
          </div>
          <details open={item.scale.aspect !== 1}>
            <summary>Pixels that are not square</summary>
            <Field name="pixel_height" {...PIXEL_HEIGHT} defaultValue={pixel_height ?? ""} />
          </details>
        </Fragment>
      </Form>
    </section>
  );
}

function describeScale(item: ItemView, dataset: DatasetView): string {
  const { stated_scale: stated, scale } = item;
  if (scale.source === "item" || scale.source === "dataset") {
    const size = describeSize(scale.source === "item" ? item : dataset);
    const set = `A pixel is ${size}, as was set for ${scale.source === "item" ? "this item" : "the dataset"}.`;
    return stated && describeSize(stated) !== size
      ? `${set} By ${SCALE_ORIGINS[stated.origin]} it would be ${describeSize(stated)}.`
      : set;
  }
  return stated
    ? `A pixel is ${describeSize(stated)}, from ${SCALE_ORIGINS[stated.origin]}.`
    : "It has no pixel size, so its lengths are in pixels.";
}
