import { useState } from "react";
import { Link } from "wouter";
import { refreshAll } from "../../../api/queries";
import { RANGES } from "../../../api/ranges";
import type { BaselineOffer, NewBaseline, OfferedModel, ReleaseView } from "../../../api/schema";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { Field, Form, Select } from "../../../ui/Form";
import { plural } from "../../../ui/format";
import { Loaded } from "../../../ui/Loaded";
import { trainBaseline, useBaselineOffer } from "../requests";
import { SPLITS } from "./splits";

const ABOUT: Record<OfferedModel["model"], string> = {
  midrib: "Our own, and the best for its time. It finds the shape, and then takes its axis.",
  hed: "The simplest: a score from each stage of the backbone.",
  srn: "Each finer stage corrects the deeper ones.",
  hifi: "It learns the radii too, a range at each stage.",
  deepflux: "Pixels near the skeleton learn to point at it.",
  adalsn: "A chain of small networks from coarse to fine. The best in the paper’s table.",
  blumnet: "It finds short pieces of curve. It is slow to learn, so give it an hour or more.",
  unet: "It finds the skeleton of a shape that it is given.",
};
const BACKBONES: Record<NonNullable<NewBaseline["backbone"]>, string> = {
  convnext_atto: "ConvNeXt Atto, the quickest",
  resnet18: "ResNet-18",
  resnet50: "ResNet-50",
  inception_v3: "Inception v3",
  vgg16: "VGG-16, slow without a GPU",
};

interface Props {
  release: ReleaseView;
  onClose(): void;
}

export function BaselineDialog({ release, onClose }: Props) {
  return (
    <Dialog title="Train a baseline" onClose={onClose}>
      <Loaded query={useBaselineOffer(release.id)}>
        {(offer) =>
          offer.obstacles.length ? (
            <>
              {offer.obstacles.map((obstacle) => (
                <p key={obstacle} className="warning">
                  {obstacle}
                </p>
              ))}
              <Link className="button" href={`/datasets/${release.dataset_id}`}>
                Go to the dataset
              </Link>
            </>
          ) : (
            <BaselineForm release={release} offer={offer} onClose={onClose} />
          )
        }
      </Loaded>
    </Dialog>
  );
}

function BaselineForm({ release, offer, onClose }: Props & { offer: BaselineOffer }) {
  const [chosen, setChosen] = useState(offer.models[0]);
  // The published ones are too slow for a server with no GPU.
  const usual = chosen.model === "midrib" ? chosen.backbone : "resnet18";
  const backbones = Object.entries(BACKBONES).map(([name, text]) => [
    name,
    name === chosen.backbone && name !== usual ? `${text} (as published)` : text,
  ]);
  async function train({ backbone, minutes }: Record<string, string>) {
    const body = { model: chosen.model, backbone, minutes: Number(minutes) };
    await trainBaseline(release.id, body as NewBaseline);
    await refreshAll();
    onClose();
  }
  return (
    <Form action="Train" onSubmit={train}>
      <p>
        It learns from the {plural(offer.pictures, "item")} of the training split, and is scored on{" "}
        {SPLITS[offer.split ?? ""].toLowerCase()}. You can leave the page meanwhile.
      </p>
      <Select
        label="Model"
        options={Object.fromEntries(offer.models.map(({ model, title }) => [model, title]))}
        help={ABOUT[chosen.model]}
        onChange={({ target }) => setChosen(offer.models[target.selectedIndex])}
      />
      {offer.models.every(({ reads }) => reads === "shape") && (
        <p className="muted">The other models need a release with the part “image”.</p>
      )}
      <Select
        key={usual}
        label="Backbone"
        name="backbone"
        defaultValue={usual}
        options={Object.fromEntries(backbones)}
      />
      <Field
        label="Minutes of training"
        name="minutes"
        type="number"
        step="any"
        defaultValue={10}
        {...RANGES.NewBaseline.minutes}
      />
    </Form>
  );
}
