import { Download } from "lucide-react";
import { api, bodyOf, inDataset, SITE } from "../../../api/client";
import type { DatasetView } from "../../../api/schema";
import { ActionButton, useAction } from "../../../ui/ActionButton";
import { Field } from "../../../ui/Form";
import { Loaded } from "../../../ui/Loaded";
import { describeLearning } from "../overview/learning";
import { changeDataset, useLearning } from "../requests";

const STANDARD = "/api/v1/datasets/{dataset_id}/standard";

export function SuggestionSettings({ dataset: { id, learns = true } }: { dataset: DatasetView }) {
  const { mutate: act } = useAction();
  async function upload(file: File) {
    // The file is sent as it is, because the server explains what is wrong with it.
    const bodySerializer = () => file;
    await bodyOf(api.PUT(STANDARD, { ...inDataset(id), body: {} as never, bodySerializer }));
  }
  return (
    <section className="card" aria-label="Suggestion">
      <h2>Suggestion</h2>
      <p className="muted">
        The suggestion is the skeleton that people start from. Midrib can learn from the decisions
        which branches people keep. What it learns is called a standard, and you can save it for use
        in another dataset.
      </p>
      <Loaded query={useLearning(id)}>
        {(learning) => (
          <>
            <p>{describeLearning(learning, learns)}</p>
            <div className="row wrap">
              <ActionButton act={() => changeDataset(id, { learns: !learns })}>
                Switch learning {learns ? "off" : "on"}
              </ActionButton>
              {(learning.fit?.standard || learning.given) && (
                <a className="button" href={`${SITE}/api/v1/datasets/${id}/standard`} download>
                  <Download aria-hidden /> Save the standard
                </a>
              )}
              {learning.given && (
                <ActionButton act={() => bodyOf(api.DELETE(STANDARD, inDataset(id)))}>
                  Drop the given standard
                </ActionButton>
              )}
            </div>
            <Field
              label="Give it another dataset's standard"
              type="file"
              accept=".json"
              help="Choose a file that was saved from another dataset. Items that someone has already opened keep their suggestion."
              onChange={({ target }) => {
                const [file] = target.files ?? [];
                if (file)
                  act(() =>
                    upload(file).finally(() => {
                      target.value = "";
                    }),
                  );
              }}
            />
          </>
        )}
      </Loaded>
    </section>
  );
}
