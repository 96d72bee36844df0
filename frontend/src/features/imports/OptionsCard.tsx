import type { DatasetView } from "../../api/schema";
import { Check, Field, Select } from "../../ui/Form";
import { FOREGROUNDS, MASKS } from "../datasets/choices";
import type { Options, OptionsDraft } from "./useOptions";
import { FIELDS, inWords, LABELS, ORIENTATIONS, SOURCE_NAMES, SPLITS } from "./wording";

const ENCODINGS = {
  "utf-8": "Unicode (usual)",
  cp437: "Western, from older Windows",
  cp949: "Korean",
  cp932: "Japanese",
  gbk: "Chinese, simplified",
  big5: "Chinese, traditional",
  cp866: "Cyrillic",
};

type Text = "values" | "variable" | "pictures" | "annotations" | "categories";
type Choice =
  "source" | "masks" | "foreground" | "labels" | "splits" | "mask_orientation" | "zip_encoding";

export function OptionsCard({ dataset, draft }: { dataset: DatasetView; draft: OptionsDraft }) {
  const { options, change, type, fault } = draft;
  const source = options.source ?? dataset.source;
  const hasPairs = source === "image_and_shape" || source === "skeleton";
  const text = (name: Text, label: string, placeholder: string, help?: string) => (
    <Field
      {...{ label, placeholder, help }}
      required={false}
      spellCheck={false}
      autoCapitalize="none"
      value={options[name]}
      onChange={(event) => type({ [name]: event.target.value })}
    />
  );
  const choice = (name: Choice, label: string, choices: Record<string, string>, usual?: string) => (
    <Select
      label={label}
      options={choices}
      value={options[name] ?? usual}
      onChange={({ target }) => {
        // One source's patterns mean nothing to another.
        const cleared = name === "source" ? { pictures: "", annotations: "" } : {};
        change({ ...cleared, [name]: target.value } as Partial<Options>);
      }}
    />
  );
  return (
    <section className="card" aria-label="Options">
      <h2>How the files are read</h2>
      {fault && (
        <p className="error" role="alert">
          {inWords(fault)}
        </p>
      )}
      {!dataset.progress.items && choice("source", FIELDS.source, SOURCE_NAMES, dataset.source)}
      {choice("labels", FIELDS.labels, LABELS)}
      {choice("splits", FIELDS.splits, SPLITS)}
      {text(
        "pictures",
        FIELDS.pictures,
        hasPairs ? "Such as: images/{name}.tif" : "All, or such as: {label}/*.png",
        "{split} and {label} take that part of a path as the split or the label. * is any text.",
      )}
      {hasPairs &&
        text(
          "annotations",
          FIELDS.annotations,
          "Such as: manual/{name}_gt.png",
          "Files with the same {name} belong together. If both are empty, they pair by their names.",
        )}
      {source !== "image" && (
        <>
          {source !== "object" && choice("masks", FIELDS.masks, MASKS, dataset.masks)}
          {choice("foreground", FIELDS.foreground, FOREGROUNDS, dataset.foreground)}
          {text("values", FIELDS.values, "All, or such as: 2, 3")}
        </>
      )}
      {text("variable", FIELDS.variable, "In a .mat or .npz file")}
      <details>
        <summary>More options</summary>
        {source === "image_and_shape" && (
          <>
            {text("categories", FIELDS.categories, "All, or such as: horse, dog")}
            <Field
              label={FIELDS.min_area}
              type="number"
              min={0}
              required={false}
              value={options.min_area || ""}
              onChange={(event) => type({ min_area: Number(event.target.value) })}
            />
            <Check
              label={FIELDS.crowds}
              checked={options.crowds}
              onChange={(event) => change({ crowds: event.target.checked })}
            />
          </>
        )}
        {hasPairs && choice("mask_orientation", FIELDS.mask_orientation, ORIENTATIONS)}
        {choice("zip_encoding", FIELDS.zip_encoding, ENCODINGS)}
      </details>
    </section>
  );
}
