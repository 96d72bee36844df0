import { useRef, useState } from "react";
import { useLocation } from "wouter";
import { api, bodyOf, inDataset } from "../../api/client";
import { RANGES } from "../../api/ranges";
import type { DatasetView, NewDataset as Settings } from "../../api/schema";
import { Checkbox, Field, Form, Select } from "../../ui/Form";
import { Page } from "../../ui/Page";
import type { ChosenFile } from "../imports/chosenFiles";
import { FileChooser, useFileUpload } from "../imports/FileChooser";
import { SOURCE_NAMES } from "../imports/optionLabels";
import { FOREGROUNDS, HOLES, type Source, STRUCTURES, type Structure } from "./choiceLabels";
import { changeDataset } from "./requests";
import { OutliningFields, outliningSettings } from "./settings/OutliningFields";
import {
  EXTRA_TIPS,
  FEWEST_VOTES_TO_STOP_EARLY,
  STOP_EARLY,
  WORKSPACE,
  type Workspace,
} from "./settings/pruningFields";
import {
  DEFAULT_UNIT,
  LABELS,
  labelsOf,
  PIXEL_SIZE,
  STRANDS_CROSS,
  scaleOf,
  UNIT,
} from "./settings/scale";

const PURPOSES = {
  prune: "Prune skeletons, to make ground truth (GT)",
  study: "Pick one of six skeletons, in a perception study",
};

const FIXED_SETTINGS = [
  "source",
  "structure",
  "is_study",
  "study_groups",
  "holes",
  "foreground",
] as const;

/** Reuses the dataset of a failed attempt, or replaces it if a setting that is fixed differs. */
async function createOrReuseDataset(body: Settings, earlier?: DatasetView): Promise<DatasetView> {
  if (earlier && FIXED_SETTINGS.every((name) => !(name in body) || body[name] === earlier[name])) {
    await changeDataset(earlier.id, body);
    return earlier;
  }
  const created = await bodyOf(api.POST("/api/v1/datasets", { body }));
  // A failure here is ignored, since it only leaves an empty dataset in the list.
  if (earlier)
    await api.DELETE("/api/v1/datasets/{dataset_id}", inDataset(earlier.id)).catch(() => {});
  return created;
}

export function NewDatasetPage() {
  const [, navigate] = useLocation();
  const [files, setFiles] = useState<ChosenFile[]>([]);
  const { progress, send } = useFileUpload();
  const [source, setSource] = useState<Source>("shape");
  const [wantsStudy, setWantsStudy] = useState(false);
  const canBeStudy = source !== "image";
  const isStudy = wantsStudy && canBeStudy;
  const [chosen, setStructure] = useState<Structure>("shape");
  const structure = isStudy ? "shape" : chosen;
  const [strandsCross, setStrandsCross] = useState(true);
  const isTraced = source === "image" && structure !== "shape";
  const [typedVotes, setVotes] = useState<string>();
  // With more than one, someone who traces alone would never have anything to download.
  const votes = typedVotes ?? (isTraced ? "1" : "3");
  // The source can still be changed in the import's preview.
  const tracesAlone = structure !== "shape" && Number(votes) === 1;
  const outliningFields = source === "image" && <OutliningFields tracesAlone={tracesAlone} />;
  const [stopsEarly, setStopsEarly] = useState(true);
  const canStopEarly = !isStudy && Number(votes) >= FEWEST_VOTES_TO_STOP_EARLY;
  const [name, setName] = useState<string>();
  // If the upload fails, trying again must not leave a second dataset.
  const created = useRef<DatasetView>(undefined);
  const suggestedName = files[0]?.origin.replace(/\.(zip|tgz|tar(\.\w+)?)$/i, "") ?? "";

  async function create(fields: Record<string, string>) {
    const body = {
      name: fields.name,
      source,
      structure,
      labels: labelsOf(fields.labels),
      strands_cross: strandsCross,
      ...scaleOf(fields),
      guidelines: fields.guidelines,
      is_study: isStudy,
      ...(isStudy ? { study_groups: Number(fields.groups) } : { votes_needed: Number(votes) }),
      stop_early: canStopEarly && stopsEarly,
      workspace: (fields.workspace ?? "editor") as Workspace,
      extra_tips: Number(fields.extraTips ?? 0),
      holes: (fields.holes || null) as Settings["holes"],
      foreground: fields.foreground as Settings["foreground"],
      ...outliningSettings(fields, tracesAlone),
    };
    created.current = await createOrReuseDataset(body, created.current);
    const { id } = created.current;
    if (!files.length) return navigate(`/datasets/${id}`, { replace: true });
    const uploadId = await send({ datasetId: id }, files).catch((error) => {
      throw new Error(`The files did not arrive. ${error.message}`);
    });
    navigate(`/uploads/${uploadId}`, { replace: true });
  }

  return (
    <Page title="New dataset" narrow>
      <section className="card">
        <Form action="Create dataset" onSubmit={create}>
          <Select
            label="What you have"
            help="Choose the kind of files that you will upload."
            options={SOURCE_NAMES}
            onChange={(event) => setSource(event.target.value as Source)}
          />
          <FileChooser
            {...{ source, files, progress }}
            onChoose={(more) => setFiles((earlier) => [...earlier, ...more])}
            onClear={() => setFiles([])}
          />
          <Field
            label="Name"
            name="name"
            {...RANGES.NewDataset.name}
            value={name ?? suggestedName}
            onChange={(event) => setName(event.target.value)}
          />
          {canBeStudy && (
            <Select
              label="What people do"
              options={PURPOSES}
              value={isStudy ? "study" : "prune"}
              onChange={(event) => setWantsStudy(event.target.value === "study")}
            />
          )}
          {!isStudy && (
            <Select
              label="What the pictures show"
              help="This chooses the editor's tools. Networks and trees get extra tools for crossings and for measuring."
              options={STRUCTURES}
              value={chosen}
              onChange={(event) => setStructure(event.target.value as Structure)}
            />
          )}
          {structure !== "shape" && (
            <>
              <div className="pair">
                <Field name="pixel_size" {...PIXEL_SIZE} />
                <Field name="unit" {...UNIT} defaultValue={DEFAULT_UNIT} />
              </div>
              <Field name="labels" {...LABELS} />
              <Checkbox
                {...STRANDS_CROSS}
                checked={strandsCross}
                onChange={(event) => setStrandsCross(event.target.checked)}
              />
            </>
          )}
          {isStudy ? (
            <Field
              key="groups"
              label="Groups"
              name="groups"
              type="number"
              {...RANGES.NewDataset.study_groups}
              defaultValue={3}
              help="Participants are divided into this many groups. If you have photographs and masks, each group sees the plain shape, the cut-out object or the whole image, and this changes with each round."
            />
          ) : (
            <Field
              key="votes"
              label="Votes for each item"
              type="number"
              {...RANGES.NewDataset.votes_needed}
              value={votes}
              onChange={(event) => setVotes(event.target.value)}
              help="A vote is one person's pruned skeleton. This many people prune each item without seeing each other's work. Choose 1 to work alone."
            />
          )}
          {canStopEarly && (
            <Checkbox
              {...STOP_EARLY}
              checked={stopsEarly}
              onChange={(event) => setStopsEarly(event.target.checked)}
            />
          )}
          {!isStudy && structure === "shape" && <Select name="workspace" {...WORKSPACE} />}
          {!tracesAlone && outliningFields}
          <details>
            <summary>More settings</summary>
            {tracesAlone && outliningFields}
            <label className="field">
              Guidelines for annotators
              <textarea name="guidelines" {...RANGES.NewDataset.guidelines} />
            </label>
            <Select
              label="Holes and specks"
              name="holes"
              help="Specks are small stray pieces beside the shape. Every hole that stays puts a loop in the skeleton."
              options={{ "": "Remove small ones, except in drawn outlines", ...HOLES }}
            />
            <Select label="The object is" name="foreground" options={FOREGROUNDS} />
            {!isStudy && structure === "shape" && (
              <Field
                name="extraTips"
                type="number"
                {...EXTRA_TIPS}
                {...RANGES.NewDataset.extra_tips}
                defaultValue={0}
              />
            )}
          </details>
        </Form>
      </section>
    </Page>
  );
}
