/** The buttons that withdraw a release, offer it again, or purge it. */

import { useState } from "react";
import { api, bodyOf } from "../../api/client";
import { refreshAll } from "../../api/queryClient";
import { RANGES } from "../../api/ranges";
import type { ReleaseView } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { Dialog } from "../../ui/dialogs/Dialog";
import { IrreversibleDialog } from "../../ui/dialogs/IrreversibleDialog";
import { Form, TextArea } from "../../ui/Form";
import { inRelease } from "./requests";

const PATH = "/api/v1/releases/{release_id}";

export function WithdrawalButtons({ release }: { release: ReleaseView }) {
  const { id, name, state, is_purged, was_downloaded } = release;
  const [dialog, setDialog] = useState<"withdraw" | "purge">();
  const close = () => setDialog(undefined);

  async function withdraw({ reason }: Record<string, string>) {
    await bodyOf(api.PUT(`${PATH}/withdrawal`, { ...inRelease(id), body: { reason } }));
    await refreshAll();
    close();
  }
  if (is_purged || state === "building") return null;
  return (
    <>
      {state === "withdrawn" && (
        <ActionButton
          className="button small"
          act={() => bodyOf(api.DELETE(`${PATH}/withdrawal`, inRelease(id)))}
        >
          Offer it again
        </ActionButton>
      )}
      {state === "ready" && (
        <button type="button" className="button small" onClick={() => setDialog("withdraw")}>
          Withdraw
        </button>
      )}
      {(state !== "ready" || !was_downloaded) && (
        <button type="button" className="button small" onClick={() => setDialog("purge")}>
          Purge
        </button>
      )}
      {dialog === "withdraw" && (
        <Dialog title={`Withdraw ${name}?`} onClose={close}>
          <Form action="Withdraw" onSubmit={withdraw}>
            <p>
              Nobody will be able to download this release. Later you can offer it again, or
              permanently delete (purge) its files.
            </p>
            <TextArea
              label="Reason"
              name="reason"
              {...RANGES.Withdrawal.reason}
              help="People who open a link to the release will see this reason."
            />
          </Form>
        </Dialog>
      )}
      {dialog === "purge" && (
        <IrreversibleDialog
          title={`Purge ${name}?`}
          action="Purge for good"
          act={() => bodyOf(api.DELETE(PATH, inRelease(id)))}
          onClose={close}
        >
          <p>
            Its zip, its gallery and the detectors' results on it will be deleted.
            {was_downloaded
              ? " Its description and citation stay, and no other release can have its name."
              : " Nobody has downloaded it, so you can use its name again."}
          </p>
        </IrreversibleDialog>
      )}
    </>
  );
}
