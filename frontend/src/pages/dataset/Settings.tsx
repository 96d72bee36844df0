import { Pause, Trash2 } from "lucide-react";
import { useLocation } from "wouter";
import { changeDataset } from "../../api/campaign";
import { api, bodyOf, inDataset } from "../../api/client";
import { refreshAll } from "../../api/queries";
import type { DatasetChange, DatasetView } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { Field, Form, Select } from "../../ui/Form";
import { toasts } from "../../ui/Toasts";
import { OutliningFields, outliningSettings } from "./Outlining";
import { SuggestionSettings } from "./Suggestion";

const RULES = {
  paper: "The paper's: most hints, then the median error",
  majority: "Majority: each tip that over half kept",
};

/** Each with its label, its range and its help. Those whose label ends in % are stored as shares. */
const NUMBERS = {
  votes_needed: ["Votes for each item", 1, 50, "Raising it reopens items that have fewer."],
  extra_votes: ["Extra votes where people disagree", 0, 50, "0 asks for none."],
  extra_votes_below: ["That is, where agreement is under, in %", 0, 100, ""],
  extra_tips: ["Extra tips to start with", 0, 50, "The editor opens this much richer."],
  training_items: [
    "Training items",
    0,
    50,
    "A newcomer does this many gold items first. 0 means no training.",
  ],
  pass_agreement: [
    "Agreement that passes, in %",
    0,
    100,
    "They must also do better than the skeletons that the editor opened with.",
  ],
  gold_share: ["Hidden gold among the tasks, in %", 0, 50, "It gives each person a gold score."],
} as const;

type NumberName = keyof typeof NUMBERS;

const scaleOf = (name: NumberName) => (NUMBERS[name][0].endsWith("%") ? 100 : 1);

export function Settings({ dataset }: { dataset: DatasetView }) {
  const [, navigate] = useLocation();
  const hasOutlining = dataset.source === "image";

  async function save(fields: Record<string, string>) {
    const names = (Object.keys(NUMBERS) as NumberName[]).filter((name) => name in fields);
    await changeDataset(dataset.id, {
      name: fields.name,
      rule: fields.rule as DatasetChange["rule"],
      ...Object.fromEntries(names.map((name) => [name, Number(fields[name]) / scaleOf(name)])),
      ...(hasOutlining && outliningSettings(fields)),
    });
    await refreshAll();
    toasts.show("The settings are saved.");
  }

  async function remove() {
    await bodyOf(api.DELETE("/api/v1/datasets/{dataset_id}", inDataset(dataset.id)));
    navigate("/");
    toasts.show(`${dataset.name} is deleted. You can restore it at the foot of this page.`);
  }

  function number(name: NumberName) {
    const [label, min, max, help] = NUMBERS[name];
    const value = Number(((dataset[name] ?? 0) * scaleOf(name)).toFixed(4));
    const step = scaleOf(name) > 1 ? "any" : 1;
    return <Field type="number" defaultValue={value} {...{ label, name, min, max, step, help }} />;
  }

  return (
    <div className="stack narrow">
      <section className="card">
        <Form action="Save" onSubmit={save}>
          <Field label="Name" name="name" maxLength={120} defaultValue={dataset.name} />
          {!dataset.is_study && (
            <>
              {number("extra_tips")}
              {hasOutlining && <OutliningFields dataset={dataset} />}
              <h2>Votes</h2>
              {number("votes_needed")}
              <Select
                label="Rule that decides"
                name="rule"
                options={RULES}
                defaultValue={dataset.rule}
              />
              {number("extra_votes")}
              {number("extra_votes_below")}
              <h2>Training and gold</h2>
              {number("training_items")}
              {number("pass_agreement")}
              {number("gold_share")}
            </>
          )}
        </Form>
      </section>
      {!dataset.is_study && <SuggestionSettings dataset={dataset} />}
      <ul className="card entries">
        <li>
          <div className="spacer">
            Pause <small>No new tasks. Answers under way are still taken.</small>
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
            Delete <small>Hides it from everyone. You can restore it.</small>
          </div>
          <ActionButton act={remove}>
            <Trash2 aria-hidden /> Delete
          </ActionButton>
        </li>
      </ul>
    </div>
  );
}
