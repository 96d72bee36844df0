import type { ReactNode } from "react";
import type { Erasure } from "../../api/schema";
import { IrreversibleDialog } from "../../ui/dialogs/IrreversibleDialog";
import { Select } from "../../ui/Form";

const VOTE_OPTIONS: Record<Erasure["votes"], string> = {
  keep: "Keep them, under a pseudonym",
  delete: "Delete them too",
};

interface Props {
  title: string;
  erase(body: Erasure & { password?: string }): Promise<unknown>;
  onClose(): void;
  children?: ReactNode;
}

export function ErasureDialog({ title, erase, onClose, children }: Props) {
  return (
    <IrreversibleDialog
      title={title}
      action="Delete the account"
      act={({ votes, password }) => erase({ votes: votes as Erasure["votes"], password })}
      onClose={onClose}
    >
      <p>
        The name, password, participant ID, consent, times, drafts and flags are deleted. Existing
        releases do not change, and they do not name any voter.
      </p>
      <p className="muted">
        If the votes are kept, the same participant ID cannot take part in those datasets again. To
        enforce this, Midrib keeps a scrambled form (a hash) of the ID, separately from the votes.
      </p>
      <Select label="The votes" name="votes" options={VOTE_OPTIONS} />
      {children}
    </IrreversibleDialog>
  );
}
