import { useState } from "react";
import { Link } from "wouter";
import { refreshAll } from "../../../api/queryClient";
import { RANGES } from "../../../api/ranges";
import type { BaselineOffer, NewBaseline, OfferedModel, ReleaseView } from "../../../api/schema";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { Field, Form, Select } from "../../../ui/Form";
import { plural } from "../../../ui/format";
import { Loaded } from "../../../ui/Loaded";
import { trainBaseline, useBaselineOffer } from "./requests";
import { SPLITS } from "./splits";

const ABOUT: Record<OfferedModel["model"], string> = {
  midrib:
    "This is Midrib's own model, which scores best for a given training time. It finds the shape first, and then computes its skeleton.",
  hed: "This is the simplest model. It combines a prediction from each stage of the backbone.",
  srn: "Each finer stage of this model corrects the prediction of the coarser ones.",
  hifi: "This model also learns how thick the shape is, with a range of thicknesses for each stage.",
  deepflux: "For each pixel near the skeleton, this model predicts the direction to the skeleton.",
  adalsn:
    "This model is a chain of small neural networks, from coarse to fine. It scored best in the SkeView paper.",
  blumnet: "This model finds short pieces of curve. It learns slowly, so give it an hour or more.",
  unet: "This model finds the skeleton of a given shape, and needs no photograph.",
  thin: "This model finds thin structures at the picture's full size. Two minutes are often enough.",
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
  // The backbones of the published models are too slow for a server with no GPU.
  const usual = (chosen.model === "midrib" && chosen.backbone) || "resnet18";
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
        A baseline is a skeleton detector to compare others with. It learns from the{" "}
        {plural(offer.pictures, "item")} of the training split, and is scored on{" "}
        {SPLITS[offer.split ?? ""].toLowerCase()}. You can leave this page while it trains.
      </p>
      <Select
        label="Model"
        options={Object.fromEntries(offer.models.map(({ model, title }) => [model, title]))}
        help={ABOUT[chosen.model]}
        onChange={({ target }) => setChosen(offer.models[target.selectedIndex])}
      />
      {offer.models.every(({ reads }) => reads === "shape") && (
        <p className="muted">The other models need a release that includes the images.</p>
      )}
      {chosen.backbone && (
        <Select
          key={usual}
          label="Backbone"
          help="The backbone is the pretrained neural network that the model is built on."
          name="backbone"
          defaultValue={usual}
          options={Object.fromEntries(backbones)}
        />
      )}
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
