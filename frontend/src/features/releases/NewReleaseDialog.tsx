import { Plus, X } from "lucide-react";
import { useState } from "react";
import { api, bodyOf, inDataset } from "../../api/client";
import { refreshAll } from "../../api/queryClient";
import { RANGES } from "../../api/ranges";
import type { Author, DatasetView, NewRelease, ReleaseView } from "../../api/schema";
import { Dialog } from "../../ui/dialogs/Dialog";
import { Field, Form, TextArea } from "../../ui/Form";
import { formatCount, plural } from "../../ui/format";
import { JobResult } from "../../ui/JobResult";
import { type Contents, ContentsChooser, defaultContents } from "../datasets/DownloadDialog";
import { ConfirmReleaseDialog } from "./ConfirmReleaseDialog";
import { Differences, LabelTable } from "./Inventory";
import { useReleasePreview } from "./requests";

const LICENCES = [
  "CC-BY-4.0",
  "CC-BY-SA-4.0",
  "CC-BY-NC-4.0",
  "CC-BY-NC-SA-4.0",
  "CC0-1.0",
  "ODbL-1.0",
];
const AUTHOR_FIELDS = {
  given_names: "Given names",
  name: "Family name or organisation",
  affiliation: "Affiliation",
  orcid: "ORCID",
};
const SOURCES_WITH_PHOTOGRAPHS: DatasetView["source"][] = ["image", "image_and_shape", "object"];
const BLANK_AUTHOR: Author = { name: "", given_names: "", affiliation: "", orcid: "" };

interface Props {
  dataset: DatasetView;
  /** The previous release, whose credits and parts are the defaults. */
  last?: ReleaseView;
  onClose(): void;
}

export function NewReleaseDialog({ dataset, last, onClose }: Props) {
  const [contents, setContents] = useState<Contents>(() => {
    const { include, dilate } = last ?? defaultContents(dataset);
    // Baselines learn from the photographs.
    const pictures = SOURCES_WITH_PHOTOGRAPHS.includes(dataset.source) ? (["image"] as const) : [];
    return { include: last ? include : [...include, ...pictures, "parquet"], dilate };
  });
  const credits = last?.credits;
  const [authors, setAuthors] = useState(
    credits?.authors?.length ? credits.authors : [BLANK_AUTHOR],
  );
  const [filledIn, setFilledIn] = useState<NewRelease>();

  async function review({ name, licence, description, sources, url }: Record<string, string>) {
    const named = authors.filter((author) => Object.values(author).some((text) => text.trim()));
    if (named.length) setAuthors(named); // so that an error's "author 2" is the second row
    setFilledIn({ name, licence, description, sources, url, authors: named, ...contents });
  }
  async function create(body: NewRelease) {
    await bodyOf(
      api.POST("/api/v1/datasets/{dataset_id}/releases", { ...inDataset(dataset.id), body }),
    );
    await refreshAll();
    onClose();
  }
  const form = (
    <Dialog title="New release" onClose={onClose} wide holdsWork>
      <Form action="Freeze" onSubmit={review}>
        <ReleasePreview dataset={dataset} />
        <div className="pair even">
          <Field
            label="Name"
            name="name"
            placeholder="Such as 1.0"
            {...RANGES.NewRelease.name}
            data-first
          />
          <Field
            label="Licence"
            name="licence"
            list="licences"
            required={false}
            {...RANGES.NewRelease.licence}
            placeholder="Such as CC-BY-4.0, or an address"
            defaultValue={credits?.licence}
          />
        </div>
        <datalist id="licences">
          {LICENCES.map((identifier) => (
            <option key={identifier} value={identifier} />
          ))}
        </datalist>
        <Authors authors={authors} onChange={setAuthors} />
        <div className="pair even">
          <TextArea
            label="Description"
            name="description"
            {...RANGES.NewRelease.description}
            defaultValue={credits?.description}
            help="You can use Markdown. The release's page also shows the guidelines."
          />
          <TextArea
            label="Credit for the sources"
            name="sources"
            {...RANGES.NewRelease.sources}
            defaultValue={credits?.sources}
            help="Say who owns the pictures, and on what terms they may be used."
          />
        </div>
        <Field
          label="Address to cite"
          name="url"
          type="url"
          required={false}
          placeholder="Such as https://doi.org/…, if it has one"
        />
        <p>Every release has the shapes, skeletons and graphs. You can add:</p>
        <ContentsChooser dataset={dataset} contents={contents} onChange={setContents} />
      </Form>
    </Dialog>
  );
  return (
    <>
      {form}
      {filledIn && (
        <ConfirmReleaseDialog
          release={filledIn}
          onFreeze={() => create(filledIn)}
          onBack={() => setFilledIn(undefined)}
        />
      )}
    </>
  );
}

function ReleasePreview({ dataset }: { dataset: DatasetView }) {
  return (
    <section className="release-preview stack" aria-label="What it will hold">
      <JobResult query={useReleasePreview(dataset.id)} doing="Working out what it will hold">
        {(inventory) => {
          const { items = 0, targets = 0, voters, splits = {} } = inventory;
          const unsplit = Object.values(splits).reduce((rest, count) => rest - count, items);
          return (
            <>
              <p>
                If you made the release now, it would hold <strong>{plural(items, "item")}</strong>{" "}
                with {plural(targets, "target")}, from {plural(voters ?? 0, "voter")}.
              </p>
              {unsplit > 0 && unsplit < items && (
                <p className="warning">
                  Items with no split: {formatCount(unsplit)}. They will be in none of train, val
                  and test. To use them, first give them a split in the Overview tab.
                </p>
              )}
              <Differences inventory={inventory} />
              <LabelTable inventory={inventory} />
            </>
          );
        }}
      </JobResult>
    </section>
  );
}

function Authors({ authors, onChange }: { authors: Author[]; onChange(authors: Author[]): void }) {
  const fields = Object.entries(AUTHOR_FIELDS) as [keyof Author, string][];
  return (
    <fieldset className="stack tight authors">
      <legend>Authors</legend>
      {[...authors.entries()].map(([index, author]) => (
        <div key={index} className="row wrap">
          {fields.map(([name, label]) => (
            <input
              key={name}
              aria-label={`${label}, author ${index + 1}`}
              placeholder={label}
              {...RANGES.Author[name]}
              required={name === "name" && Object.values(author).some(Boolean)}
              value={author[name]}
              onChange={({ target }) =>
                onChange(authors.with(index, { ...author, [name]: target.value }))
              }
            />
          ))}
          <button
            type="button"
            className="icon-button"
            aria-label={`Remove author ${index + 1}`}
            onClick={() => onChange(authors.toSpliced(index, 1))}
          >
            <X aria-hidden />
          </button>
        </div>
      ))}
      <div className="row">
        <button
          type="button"
          className="button small"
          onClick={() => onChange([...authors, BLANK_AUTHOR])}
        >
          <Plus aria-hidden /> Add an author
        </button>
      </div>
    </fieldset>
  );
}
