import type { DatasetView } from "../../api/schema";
import { Checkbox, Field, Select } from "../../ui/Form";
import { FOREGROUNDS, MASKS } from "../datasets/choiceLabels";
import { usesFor } from "./attaching/wording";
import {
  LABELS,
  OPTION_LABELS,
  ORIENTATIONS,
  SOURCE_NAMES,
  SPLITS,
  TRACING_UNITS,
  withOptionLabels,
} from "./optionLabels";
import type { Options, OptionsDraft } from "./useImportOptions";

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
  | "as"
  | "source"
  | "masks"
  | "foreground"
  | "labels"
  | "splits"
  | "mask_orientation"
  | "tracing_unit"
  | "zip_encoding";

export function OptionsCard({ dataset, draft }: { dataset: DatasetView; draft: OptionsDraft }) {
  const { options, change, type, error } = draft;
  const isNew = options.as === "items";
  // Files for existing items are read as the annotations of a picture are.
  const source = isNew ? (options.source ?? dataset.source) : "image_and_shape";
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
        // Path patterns depend on the source, so a new source clears them.
        const cleared = name === "source" || name === "as" ? { pictures: "", annotations: "" } : {};
        change({ ...cleared, [name]: target.value } as Partial<Options>);
      }}
    />
  );
  return (
    <section className="card" aria-label="Options">
      <h2>How the files are read</h2>
      {error && (
        <p className="error" role="alert">
          {withOptionLabels(error)}
        </p>
      )}
      {dataset.progress.items || !isNew
        ? choice("as", OPTION_LABELS.as, usesFor(dataset))
        : choice("source", OPTION_LABELS.source, SOURCE_NAMES, dataset.source)}
      {isNew ? (
        <>
          {choice("labels", OPTION_LABELS.labels, LABELS)}
          {choice("splits", OPTION_LABELS.splits, SPLITS)}
          {text(
            "pictures",
            OPTION_LABELS.pictures,
            hasPairs ? "Such as: images/{name}.tif" : "All, or such as: {label}/*.png",
            "Enter a pattern for the files' paths. {split} and {label} mark the part of a path that gives the split or the label, and * matches any text.",
          )}
          {hasPairs &&
            text(
              "annotations",
              OPTION_LABELS.annotations,
              "Such as: manual/{name}_gt.png",
              "Files with the same {name} belong together. If both patterns are empty, files are paired by their names.",
            )}
        </>
      ) : (
        <>
          {text(
            "annotations",
            OPTION_LABELS.annotations,
            "All, or such as: run2/{name}_*.png",
            "Enter a pattern for the files' paths. {name} marks the item's name, and * matches any text.",
          )}
          <Field
            label={OPTION_LABELS.threshold}
            type="number"
            min={0.01}
            max={1}
            step={0.01}
            help="For soft maps and scored results, from 0 to 1."
            defaultValue={options.threshold}
            onChange={({ target }) =>
              target.validity.valid && type({ threshold: target.valueAsNumber })
            }
          />
        </>
      )}
      {source !== "image" && (
        <>
          {source !== "object" && choice("masks", OPTION_LABELS.masks, MASKS, dataset.masks)}
          {choice("foreground", OPTION_LABELS.foreground, FOREGROUNDS, dataset.foreground)}
          {text("values", OPTION_LABELS.values, "All, or such as: 2, 3")}
        </>
      )}
      {text("variable", OPTION_LABELS.variable, "Its name in a .mat or .npz file")}
      <Field
        label={OPTION_LABELS.channel}
        type="number"
        min={1}
        placeholder="All, or such as: 2"
        help="Channels count from 1. In a colour picture, red is 1, green is 2 and blue is 3."
        required={false}
        value={options.channel ?? ""}
        onChange={({ target }) => type({ channel: target.value ? Number(target.value) : null })}
      />
      <details>
        <summary>More options</summary>
        {source === "image_and_shape" && (
          <>
            {text("categories", OPTION_LABELS.categories, "All, or such as: horse, dog")}
            <Field
              label={OPTION_LABELS.min_area}
              type="number"
              min={0}
              required={false}
              value={options.min_area || ""}
              onChange={(event) => type({ min_area: Number(event.target.value) })}
            />
            <Checkbox
              label={OPTION_LABELS.crowds}
              checked={options.crowds}
              onChange={(event) => change({ crowds: event.target.checked })}
            />
            {isNew && choice("tracing_unit", OPTION_LABELS.tracing_unit, TRACING_UNITS)}
          </>
        )}
        {hasPairs && choice("mask_orientation", OPTION_LABELS.mask_orientation, ORIENTATIONS)}
        {isNew ? (
          <Checkbox
            label={OPTION_LABELS.use_dpi}
            checked={options.use_dpi}
            onChange={(event) => change({ use_dpi: event.target.checked })}
          />
        ) : (
          text(
            "pictures",
            OPTION_LABELS.pictures,
            "Such as: scan-{name}-raw",
            "A pattern for the items' names, if only a part of each is in its file's name.",
          )
        )}
        {choice("zip_encoding", OPTION_LABELS.zip_encoding, ENCODINGS)}
      </details>
    </section>
  );
}
