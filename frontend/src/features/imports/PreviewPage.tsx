import { useState } from "react";
import { Redirect, useLocation } from "wouter";
import type { DatasetView, Preview, PreviewView } from "../../api/schema";
import { ActionButton, useAction } from "../../ui/ActionButton";
import { formatCount, plural } from "../../ui/format";
import { dataOf, Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { useDataset } from "../datasets/requests";
import { ReplacedItems, ReplacementCost } from "./attaching/Replacements";
import { describePreview, labelConfirmation, type Use } from "./attaching/wording";
import type { ChosenFile } from "./chosenFiles";
import { ChooseButtons, useFileUpload } from "./FileChooser";
import { OptionsCard } from "./OptionsCard";
import { withOptionLabels } from "./optionLabels";
import { DpiOffer } from "./PreviewScales";
import {
  Findings,
  OptionOffers,
  PreviewCounts,
  SampleItems,
  SmallTargets,
} from "./PreviewSections";
import { confirmUpload, discardUpload, usePreview } from "./requests";
import { useImportOptions } from "./useImportOptions";
import { usePageDrop } from "./usePageDrop";

const TITLE = "Check the import";

export function PreviewPage({ id }: { id: number }) {
  const query = usePreview(id);
  const view = dataOf(query);
  if (!view) {
    return (
      <Page title={TITLE}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );
  }
  if (!view.state.startsWith("preview")) {
    return <Redirect to={`/datasets/${view.dataset_id}`} replace />;
  }
  return <InDataset id={id} view={view} />;
}

function InDataset({ id, view }: { id: number; view: PreviewView }) {
  const query = useDataset(view.dataset_id, { live: false });
  const parent = { href: `/datasets/${view.dataset_id}`, name: dataOf(query)?.name ?? "Dataset" };
  return (
    <Page title={TITLE} parent={parent}>
      <Loaded query={query}>
        {(dataset) => <ImportPreview id={id} view={view} dataset={dataset} />}
      </Loaded>
    </Page>
  );
}

function ImportPreview({
  id,
  view,
  dataset,
}: {
  id: number;
  view: PreviewView;
  dataset: DatasetView;
}) {
  const [, navigate] = useLocation();
  const draft = useImportOptions(id, view.options);
  const { progress, send } = useFileUpload();
  const adding = useAction();
  const add = (files: ChosenFile[]) => adding.mutate(() => send({ uploadId: id }, files));
  const isOver = usePageDrop(add);
  // The previous preview stays on screen, faded, until the next one arrives.
  const [shown, setShown] = useState(view.preview);
  if (view.preview && view.preview !== shown) setShown(view.preview);
  const current = draft.isSent && !adding.isPending ? view.preview : null;
  const isReading = view.state === "previewing" || adding.isPending;
  const use = view.options.as;
  const leave = () => navigate(`/datasets/${dataset.id}`, { replace: true });

  return (
    <div className="preview">
      <section className="card totals" aria-label="Outcome" data-over={isOver}>
        <div className="row wrap">
          <div className="spacer" role="status">
            <h2>
              {view.failure ? "The files could not be read" : headline(use, current, isReading)}
            </h2>
            <p className="muted">
              {view.failure ? withOptionLabels(view.failure) : subline(use, view.files, current)}
            </p>
          </div>
          <ActionButton act={() => discardUpload(id).then(leave)}>Discard</ActionButton>
          <ActionButton
            className="button primary"
            disabled={!current?.items || (isReading && use === "replacements")}
            act={() => confirmUpload(id).then(leave)}
          >
            {labelConfirmation(use, isReading ? 0 : current?.items)}
          </ActionButton>
        </div>
        {isReading && (
          <progress
            aria-label="Reading"
            value={progress ?? (current?.total ? current.read / current.total : undefined)}
          />
        )}
        {shown && use === "items" && <PreviewCounts preview={shown} />}
        {current?.cost && current.items > 0 && <ReplacementCost cost={current.cost} />}
        {current && current.accepted > 0 && (
          <p className="warning">
            {plural(current.accepted, "item")} will be outlined with no person, since a proposal
            reaches the score that this dataset accepts. A plain mask has the score 1.
          </p>
        )}
      </section>
      <div className="stack side">
        <OptionsCard dataset={dataset} draft={draft} />
        <section className="card" aria-label="More files">
          <p className="muted">Drop more files anywhere to add them.</p>
          <ChooseButtons onChoose={add} />
        </section>
      </div>
      {shown && (
        <div className="stack found" aria-busy={!current}>
          <OptionOffers
            offers={shown.offers.filter(
              ({ options }) => !(options.source && dataset.progress.items),
            )}
            onChoose={draft.change}
          />
          {use === "items" && (
            <SmallTargets
              preview={shown}
              minArea={draft.options.min_area}
              onChoose={draft.change}
            />
          )}
          <DpiOffer preview={shown} onChoose={draft.change} />
          <Findings title={`${plural(shown.refused, "file")} refused`} findings={shown.refusals} />
          <Findings title="Changed or left out" findings={shown.notes} />
          <SampleItems preview={shown} noun={use === "proposals" ? "proposal" : "target"} />
          {current?.cost && current.items > 0 && !isReading && (
            <ReplacedItems
              id={id}
              count={current.items}
              version={JSON.stringify([view.files, view.options])}
            />
          )}
        </div>
      )}
    </div>
  );
}

function headline(use: Use, preview: Preview | null, isReading: boolean): string {
  if (!preview) return isReading ? "Reading the files" : "The options have changed";
  if (!preview.items && !isReading)
    return `Nothing would ${use === "items" ? "be added" : "change"}`;
  return `${describePreview(use, preview)}${isReading ? ", so far" : ""}`;
}

function subline(use: Use, files: number, preview: Preview | null): string {
  const details = [
    `From ${plural(files, "file")}`,
    preview?.unchanged &&
      `${plural(preview.unchanged, "item")} ${use === "items" ? "already in the dataset" : "unchanged"}`,
    preview?.refused && `${formatCount(preview.refused)} refused`,
  ];
  const promise =
    use === "items"
      ? "An item is one picture, and a target is one object in it. Nothing is added until you import."
      : "Nothing changes until you confirm.";
  return `${details.filter(Boolean).join(" · ")}. ${promise}`;
}
