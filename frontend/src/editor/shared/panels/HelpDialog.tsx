import "./helpDialog.css";
import { useDataset } from "../../../features/datasets/requests";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { Guidelines } from "../../../ui/Guidelines";
import { keyName } from "../../../ui/input/keyboard";
import type { Help, TaskKindDefinition } from "../taskKind";

const VIEW_GESTURES: Help["gestures"] = [
  ["Scroll or pinch", "Zooms in or out."],
  ["Drag with the right button or two fingers", "Moves the picture."],
  [
    "Choose the half-dark circle above a photograph",
    "Opens its contrast and channels. They change only what you see.",
  ],
];

interface Props {
  datasetId: number;
  kind: TaskKindDefinition;
  canFix?: boolean;
  onClose(): void;
}

export function HelpDialog({ datasetId, kind, canFix, onClose }: Props) {
  const { guidelines, structure = "shape" } = useDataset(datasetId, { live: false }).data ?? {};
  const { title, aim, terms, gestures, commandGroups, hasFixedView } = kind.help(structure, canFix);
  return (
    <Dialog title={title} onClose={onClose} wide>
      {guidelines?.trim() ? <Guidelines datasetId={datasetId} text={guidelines} /> : <p>{aim}</p>}
      <div className="shortcuts">
        <Explanations
          heading="Mouse and touch"
          entries={hasFixedView ? gestures : [...gestures, ...VIEW_GESTURES]}
        />
        <Explanations heading="What the words mean" entries={terms} />
        {Object.entries(commandGroups).map(([group, commands]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {Object.values(commands).map(({ label, keys }) => (
                <div key={keys[0]}>
                  <dt>{label}</dt>
                  <dd>
                    <kbd>{keyName(keys[0])}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}

function Explanations({ heading, entries }: { heading: string; entries: [string, string][] }) {
  if (!entries.length) return null;
  return (
    <section>
      <h3>{heading}</h3>
      <dl className="explanations">
        {entries.map(([name, explanation]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{explanation}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
