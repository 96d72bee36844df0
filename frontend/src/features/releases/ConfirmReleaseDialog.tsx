import type { NewRelease } from "../../api/schema";
import { Dialog } from "../../ui/dialogs/Dialog";
import { Form } from "../../ui/Form";
import { PARTS } from "../datasets/choiceLabels";

interface Props {
  release: NewRelease;
  onFreeze(): Promise<unknown>;
  onBack(): void;
}

/** No button has the focus, so the Enter key that opened this dialog cannot also confirm it. */
export function ConfirmReleaseDialog({ release, onFreeze, onBack }: Props) {
  const { name, authors = [], licence, url, include = [] } = release;
  const names = authors.map((author) => `${author.given_names} ${author.name}`.trim());
  const credits = {
    Authors: names.join(", ") || (
      <strong>None. The release will credit the dataset's contributors.</strong>
    ),
    Licence: licence || <strong>None. Readers will not know what they may do with it.</strong>,
    "Address to cite": url || "None",
    "Further parts": include.map((part) => PARTS[part].label).join("; ") || "None",
  };
  return (
    <Dialog title={`Freeze release ${name}?`} onClose={onBack}>
      <Form action={`Freeze ${name}`} onSubmit={onFreeze}>
        <dl className="release-credits">
          {Object.entries(credits).map(([label, value]) => (
            <div key={label}>
              <dt className="muted">{label}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        <p>
          A release cannot be edited. Until someone downloads it, you can delete (purge) it and use
          its name again.
        </p>
        <button type="button" className="button" onClick={onBack}>
          Back to the form
        </button>
      </Form>
    </Dialog>
  );
}
