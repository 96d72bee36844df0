import { Pause, Trash2 } from "lucide-react";
import type { ChangeEvent, ReactNode } from "react";
import { useLocation } from "wouter";
import { api, bodyOf, inDataset } from "../../../api/client";
import { queryClient } from "../../../api/queryClient";
import { RANGES } from "../../../api/ranges";
import type { DatasetView } from "../../../api/schema";
import { ActionButton } from "../../../ui/ActionButton";
import { Checkbox, Field, Form, Select } from "../../../ui/Form";
import { toasts } from "../../../ui/Toasts";
import { GoldWarning } from "../overview/GoldWarning";
import { changeDataset, useDashboard } from "../requests";
import { OUTLINING_FIELDS } from "./OutliningFields";
import { EXTRA_TIPS, STOP_EARLY, WORKSPACE } from "./pruningFields";
import { SettingConflict } from "./SettingConflict";
import { SuggestionSettings } from "./SuggestionSettings";
import { DEFAULT_UNIT, LABELS, PIXEL_HEIGHT, PIXEL_SIZE, STRANDS_CROSS, UNIT } from "./scale";
import { isShare, type SettingName, textOf } from "./unsavedSettings";
import { type SettingsForm, useSettingsForm } from "./useSettingsForm";

const NUMBERS = {
  votes_needed: {
    label: "Votes for each item",
    help: "If you raise this number, items with fewer votes are opened for voting again.",
  },
  extra_votes: {
    label: "Extra votes where people disagree",
    help: "An item with low agreement gets this many more votes. 0 turns this off.",
  },
  extra_votes_below: {
    label: "Ask for extra votes below this agreement, in %",
    help: "Agreement is the share of branch tips that an item's votes have in common.",
  },
  extra_tips: EXTRA_TIPS,
  check_share: {
    label: "Attention checks in the grid, in %",
    help: "This share of the tiles have a skeleton that was spoiled on purpose, say by a missing limb. They are never votes. The People tab shows who misses them. 0 turns this off.",
  },
  training_items: {
    label: "Training items",
    help: "A newcomer does this many gold items first. 0 means no training.",
  },
  pass_agreement: {
    label: "Agreement that passes, in %",
    help: "To pass the training, a newcomer must agree this well with the gold skeletons, and better than the skeletons that the editor opened with.",
  },
  gold_share: {
    label: "Hidden gold among the tasks, in %",
    help: "This share of each person's tasks are gold items that look like any other. The People tab shows how well they do on them.",
  },
};

const TEXTS = { pixel_size: PIXEL_SIZE, pixel_height: PIXEL_HEIGHT, unit: UNIT, labels: LABELS };

const CHOICES = {
  workspace: WORKSPACE,
  rule: {
    label: "Rule that decides",
    help: "Hints are the number of votes that a skeleton got. The paper is the one that describes SkeView, which Midrib follows. Majority suits networks and trees, where no two votes are alike.",
    options: {
      paper: "The paper's: most hints, then the median error",
      majority: "Majority: branches that over half of voters kept",
    },
  },
  accept_score: OUTLINING_FIELDS.accept_score,
};

const CHECKS = {
  strands_cross: {
    ...STRANDS_CROSS,
    help: `${STRANDS_CROSS.help} Items that someone has worked on keep their crossings.`,
  },
  stop_early: STOP_EARLY,
  allows_fixes: {
    label: "Let volunteers fix shapes",
    help: "They can part what touches, bridge what is hidden, fill a hole or drop a part. A fix that would cost someone else's work waits for you in the Review tab.",
  },
  trains_model: OUTLINING_FIELDS.trains_model,
  outliner_prunes: OUTLINING_FIELDS.outliner_prunes,
  shows_outcomes: {
    label: "Show people what became of their answers",
    help: "People see the result once the item is final. After seeing it, they can no longer correct their answer.",
  },
};

/** A pixel size needs a real unit. The one that is offered for it goes away with the size. */
function unitFor(size: string, unit: string, stored: string): string {
  if (size) return unit === "px" ? DEFAULT_UNIT : unit;
  return unit === DEFAULT_UNIT ? stored : unit;
}

/** Makes the form's controls. Each shows a warning if a colleague has changed its setting. */
function controlsOf(form: SettingsForm, dataset: DatasetView) {
  const bound = (name: SettingName) => ({
    value: form.text(name),
    onChange({ target: { value } }: ChangeEvent<HTMLInputElement | HTMLSelectElement>) {
      form.edit(name, () => value);
      if (name === "pixel_size") form.edit("unit", (unit) => unitFor(value, unit, dataset.unit));
    },
  });
  const withConflict = (name: SettingName, control: ReactNode, words = (text: string) => text) => (
    <>
      {control}
      <SettingConflict form={form} name={name}>
        {(theirs) => (
          <p>
            While you were editing, someone else has changed this to{" "}
            <strong>{words(theirs)}</strong>.
          </p>
        )}
      </SettingConflict>
    </>
  );
  return {
    name: () =>
      withConflict(
        "name",
        <Field label="Name" {...RANGES.DatasetChange.name} {...bound("name")} />,
      ),
    text: (name: keyof typeof TEXTS) =>
      withConflict(name, <Field {...TEXTS[name]} {...bound(name)} />),
    number(name: keyof typeof NUMBERS) {
      const { min, max } = RANGES.DatasetChange[name];
      const range = { min: textOf(name, min), max: textOf(name, max) };
      const step = isShare(name) ? "any" : 1;
      return withConflict(
        name,
        <Field type="number" step={step} {...NUMBERS[name]} {...range} {...bound(name)} />,
      );
    },
    choice(name: keyof typeof CHOICES) {
      const { options: known, ...texts } = CHOICES[name];
      const options: Record<string, string> = { ...known };
      options[form.text(name)] ??= form.text(name); // a script may have set an unlisted value
      const select = <Select {...texts} options={options} {...bound(name)} />;
      return withConflict(name, select, (text) => options[text] ?? text);
    },
    // A checkbox has no conflicts, because two people who change it choose the same value.
    check: (name: keyof typeof CHECKS) => (
      <Checkbox
        {...CHECKS[name]}
        checked={form.text(name) === "true"}
        onChange={({ target: { checked } }) => form.edit(name, () => String(checked))}
      />
    ),
  };
}

export function SettingsTab({ dataset }: { dataset: DatasetView }) {
  const [, navigate] = useLocation();
  const form = useSettingsForm(dataset, "settings");
  const dashboard = useDashboard(dataset).data;
  const { name, text, number, choice, check } = controlsOf(form, dataset);
  const isShape = dataset.structure === "shape";

  async function save() {
    await form.save();
    toasts.show("The settings are saved.");
  }

  async function remove() {
    await bodyOf(api.DELETE("/api/v1/datasets/{dataset_id}", inDataset(dataset.id)));
    navigate("/");
    queryClient.removeQueries({ queryKey: ["dataset", dataset.id] });
    toasts.show(`${dataset.name} is now in the bin, at the bottom of this page.`);
  }

  return (
    <div className="stack narrow">
      <section className="card">
        <Form action="Save" onSubmit={save}>
          {name()}
          {!dataset.is_study && (
            <>
              {!isShape && text("labels")}
              {!isShape && check("strands_cross")}
              <div className="pair">
                <div>{text("pixel_size")}</div>
                <div>{text("unit")}</div>
              </div>
              {form.text("pixel_size") && (
                <details open={dataset.pixel_height !== null}>
                  <summary>Pixels that are not square</summary>
                  {text("pixel_height")}
                </details>
              )}
              {(dataset.source === "image" || dataset.trains_model) && (
                <>
                  <h2>Outlining</h2>
                  {check("trains_model")}
                  {choice("accept_score")}
                  {check("outliner_prunes")}
                </>
              )}
              <h2>Pruning</h2>
              {isShape && (
                <>
                  {choice("workspace")}
                  {form.text("workspace") !== "editor" && number("check_share")}
                  {number("extra_tips")}
                </>
              )}
              {check("allows_fixes")}
              <h2>Votes</h2>
              {number("votes_needed")}
              {check("stop_early")}
              {choice("rule")}
              {number("extra_votes")}
              {number("extra_votes_below")}
              {check("shows_outcomes")}
              <h2>Training and gold</h2>
              <p className="muted">
                A gold item has a skeleton that you trust. Midrib uses gold items to train newcomers
                and to check people's work. You mark them in the Review tab.
              </p>
              <GoldWarning dashboard={dashboard} />
              {number("training_items")}
              {number("pass_agreement")}
              {number("gold_share")}
            </>
          )}
          {form.isChanged && <small role="status">Not saved yet</small>}
        </Form>
      </section>
      {!dataset.is_study && isShape && <SuggestionSettings dataset={dataset} />}
      <ul className="card entries">
        <li>
          <div className="spacer">
            Pause{" "}
            <small>
              Nobody gets new tasks. People can still submit the tasks that they have open.
            </small>
          </div>
          <ActionButton
            disabled={dataset.is_paused}
            act={() => changeDataset(dataset.id, { is_paused: true })}
          >
            <Pause aria-hidden /> Pause
          </ActionButton>
        </li>
        <li>
          <div className="spacer">
            Delete{" "}
            <small>
              The dataset moves to the bin. From there you can restore it or delete it permanently.
            </small>
          </div>
          <ActionButton act={remove}>
            <Trash2 aria-hidden /> Delete
          </ActionButton>
        </li>
      </ul>
    </div>
  );
}
