/** Surrounds every page that needs an account, and sees that its work reaches the server. */

import { createContext, type ReactNode, useContext, useEffect, useState } from "react";
import { BASE_PATH, signInEvents } from "../api/client";
import { queryClient, refreshAll } from "../api/queries";
import type { Account, VersionedAnswer } from "../api/schema";
import { writeSender } from "../api/tasks";
import { SignInForm } from "../pages/SignIn";
import { Dialog } from "../ui/Dialog";
import { plural } from "../ui/format";
import { toasts } from "../ui/Toasts";
import { useObserved } from "../ui/useObserved";
import { Outbox } from "./outbox";

const Context = createContext<{ account: Account; outbox: Outbox } | undefined>(undefined);

export const useSignedIn = () => useContext(Context) as { account: Account; outbox: Outbox };

function openOutbox(account: Account): Outbox {
  // Another server can have had this address before, so the prefix names the account exactly.
  const prefix = `midrib${BASE_PATH}:outbox1:${account.id}@${account.created_at}:`;
  const outbox = new Outbox(writeSender, localStorage, prefix);
  outbox.onRefusal = ({ itemName, write }, error) => {
    const isKept = write.kind === "submission" && error.status === 409;
    const fate = isKept ? "Your answer is kept, but does not count." : "That was not saved.";
    toasts.show(`${itemName}: ${error.message} ${fate}`, { stays: true });
  };
  outbox.onDelivery = ({ write }, advance) => {
    if (write.kind === "draft") return;
    queryClient.invalidateQueries({ queryKey: ["answered"] });
    // An advance brings the workload with it.
    if (!advance) queryClient.invalidateQueries({ queryKey: ["workload"] });
  };
  return outbox;
}

export function SignedIn({ account, children }: { account: Account; children: ReactNode }) {
  const [outbox] = useState(() => openOutbox(account));
  const [hasExpired, setHasExpired] = useState(false);

  useEffect(() => {
    const listening = new AbortController();
    signInEvents.addEventListener("expired", () => setHasExpired(true), listening);
    window.addEventListener("online", outbox.sendNow, listening);
    const noteVisibility = () => outbox.setPageHidden(document.hidden);
    document.addEventListener("visibilitychange", noteVisibility, listening);
    window.addEventListener("pagehide", () => outbox.setPageHidden(true), listening);
    outbox.sendNow();
    return () => listening.abort();
  }, [outbox]);

  async function resume() {
    await refreshAll();
    setHasExpired(false);
    outbox.sendNow();
  }

  return (
    <Context value={{ account, outbox }}>
      {children}
      <ConflictDialog outbox={outbox} />
      {hasExpired && (
        <Dialog title="Sign in again">
          <p className="muted">Your sign-in has expired. Your work is safe on this device.</p>
          <SignInForm username={account.username} onSignedIn={resume} />
          <a href="sign-in">Use another account</a>
        </Dialog>
      )}
    </Context>
  );
}

function ConflictDialog({ outbox }: { outbox: Outbox }) {
  const { conflict } = useObserved(outbox);
  if (!conflict) return null;
  const { write } = conflict.pending;
  const size = (answer?: VersionedAnswer | null) =>
    answer?.outlines
      ? plural(answer.outlines.length, "target")
      : plural(answer?.targets?.reduce((sum, { tips }) => sum + tips.length, 0) ?? 0, "endpoint");
  return (
    <Dialog title="Changed in another tab">
      <p>
        You also worked on <strong>{conflict.pending.itemName}</strong> in another tab or on another
        device. The answer here has {size("answer" in write ? write.answer : null)}, and the other
        has {size(conflict.theirs.saved)}. Which do you want to keep?
      </p>
      <div className="row end">
        <button type="button" className="button" onClick={() => outbox.takeTheirs()}>
          Use the other one
        </button>
        <button type="button" className="button primary" onClick={() => outbox.keepMine()}>
          Keep this one
        </button>
      </div>
    </Dialog>
  );
}
