/** Shows what accepting the model's proposals would take and leave, and asks to go ahead. */

import { useState } from "react";
import { refreshAll } from "../../../api/queryClient";
import type { DatasetView, Rest } from "../../../api/schema";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { Checkbox, Form } from "../../../ui/Form";
import { formatCount, plural } from "../../../ui/format";
import { Loaded } from "../../../ui/Loaded";
import { acceptRest, type RestChoices, useRest } from "./requests";
import { type Advice, listLeft } from "./wording";

interface Props {
  dataset: DatasetView;
  advice: Advice;
  onClose(): void;
}

export function AcceptRestDialog({ dataset, advice, onClose }: Props) {
  const [choices, setChoices] = useState<RestChoices>({ accepts_empty: false, accepts_own: false });
  const query = useRest(dataset.id, choices);

  async function accept({ model_id, count }: Rest) {
    await acceptRest(dataset.id, { ...choices, model_id, count }).finally(refreshAll);
    onClose();
  }
  function choice(name: keyof RestChoices, count: number | undefined, label: string) {
    return (
      (choices[name] || Boolean(count)) && (
        <Checkbox
          label={label}
          checked={choices[name]}
          onChange={({ target }) => setChoices({ ...choices, [name]: target.checked })}
        />
      )
    );
  }
  return (
    <Dialog title="Accept the rest?" onClose={onClose}>
      <Loaded query={query}>
        {(rest) => {
          const left = (
            <>
              <LeftAlone rest={rest} dataset={dataset} />
              {choice("accepts_own", rest.left.own, "Also accept those that I have open")}
              {choice("accepts_empty", rest.left.empty, "Also accept those with nothing, as empty")}
            </>
          );
          return rest.count ? (
            <Form action={`Accept ${plural(rest.count, "picture")}`} onSubmit={() => accept(rest)}>
              <p>
                <strong>{plural(rest.count, "picture")}</strong> will become final with the model's
                outline and the suggested skeleton. Downloads and releases mark{" "}
                {rest.count === 1 ? "it" : "them"} as <em>unchecked</em>. You can undo this.
              </p>
              {!advice.areFew && <p className="warning">{advice.text}</p>}
              {rest.in_test_split > 0 && (
                <p className="warning">
                  That includes {formatCount(rest.in_test_split)} in the test split. A detector that
                  is scored on those is compared with this model, and not with people.
                </p>
              )}
              {left}
            </Form>
          ) : (
            <>
              <p>No picture can be accepted just now.</p>
              {left}
            </>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

function LeftAlone({ rest, dataset: { progress } }: { rest: Rest; dataset: DatasetView }) {
  const { items, final, outlining } = progress;
  const outlined = items - final - outlining;
  const lines = listLeft(rest.left);
  if (outlined > 0) lines.push(`${plural(outlined, "picture")} with an outline, but not yet final`);
  if (!lines.length) return null;
  return (
    <div className="stack tight">
      <h3>Left as they are</h3>
      <ul className="left-alone">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </div>
  );
}
