import { Pause, Trash2 } from "lucide-react";
import { useLocation } from "wouter";
import { changeDataset } from "../../api/campaign";
import { api, bodyOf, inDataset } from "../../api/client";
import { refreshAll } from "../../api/queries";
import { RANGES } from "../../api/ranges";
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

interface NumberSetting {
  label: string;
  help?: string;
  /** Stored from 0 to 1, and shown in per cent. */
  isShare?: boolean;
}

const NUMBERS = {
  votes_needed: { label: "Votes for each item", help: "Raising it reopens items that have fewer." },
  extra_votes: { label: "Extra votes where people disagree", help: "0 asks for none." },
  extra_votes_below: { label: "That is, where agreement is under", isShare: true },
  extra_tips: { label: "Extra tips to start with", help: "The editor opens this much richer." },
  training_items: {
    label: "Training items",
    help: "A newcomer does this many gold items first. 0 means no training.",
  },
  pass_agreement: {
    label: "Agreement that passes",
    help: "They must also do better than the skeletons that the editor opened with.",
    isShare: true,
  },
  gold_share: {
    label: "Hidden gold among the tasks",
    help: "It gives each person a gold score.",
    isShare: true,
  },
} satisfies Record<string, NumberSetting>;

type NumberName = keyof typeof NUMBERS;

const scaleOf = ({ isShare }: NumberSetting) => (isShare ? 100 : 1);

export function Settings({ dataset }: { dataset: DatasetView }) {
  const [, navigate] = useLocation();
  const hasOutlining = dataset.source === "image";

  async function save(fields: Record<string, string>) {
    const names = (Object.keys(NUMBERS) as NumberName[]).filter((name) => name in fields);
    const stored = (name: NumberName) => Number(fields[name]) / scaleOf(NUMBERS[name]);
    await changeDataset(dataset.id, {
      name: fields.name,
      rule: fields.rule as DatasetChange["rule"],
      ...Object.fromEntries(names.map((name) => [name, stored(name)])),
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
    const setting: NumberSetting = NUMBERS[name];
    const shown = (stored: number) => Number((stored * scaleOf(setting)).toFixed(4));
    const { min, max } = RANGES.DatasetChange[name];
    return (
      <Field
        type="number"
        name={name}
        label={setting.isShare ? `${setting.label}, in %` : setting.label}
        help={setting.help}
        min={shown(min)}
        max={shown(max)}
        step={setting.isShare ? "any" : 1}
        defaultValue={shown(dataset[name] ?? 0)}
      />
    );
  }

  return (
    <div className="stack narrow">
      <section className="card">
        <Form action="Save" onSubmit={save}>
          <Field
            label="Name"
            name="name"
            {...RANGES.DatasetChange.name}
            defaultValue={dataset.name}
          />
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
