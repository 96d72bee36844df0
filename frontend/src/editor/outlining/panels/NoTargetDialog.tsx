import { Dialog } from "../../../ui/dialogs/Dialog";

export function NoTargetDialog({ onConfirm, onClose }: { onConfirm(): void; onClose(): void }) {
  return (
    <Dialog title="No target here?" onClose={onClose}>
      <p className="muted">
        Choose this if the photograph shows no object to outline. It then gets no skeleton, and
        nobody is asked to prune it.
      </p>
      <button type="button" className="button primary" data-first onClick={onConfirm}>
        Close it with no target
      </button>
    </Dialog>
  );
}
