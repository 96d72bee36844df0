import type { ReactNode } from "react";
import { refreshAll } from "../../api/queryClient";
import { Checkbox, Form } from "../Form";
import { Dialog } from "./Dialog";

interface Props {
  title: string;
  action: string;
  act(fields: Record<string, string>): Promise<unknown>;
  onClose(): void;
  children: ReactNode;
}

/** Confirms an action that cannot be undone. It needs a checkbox, so no stray click confirms it. */
export function IrreversibleDialog({ title, action, act, onClose, children }: Props) {
  async function goAhead(fields: Record<string, string>) {
    await act(fields);
    onClose();
    await refreshAll();
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <Form action={action} onSubmit={goAhead} isDangerous>
        {children}
        <Checkbox label="I know that this cannot be undone" required />
      </Form>
    </Dialog>
  );
}
