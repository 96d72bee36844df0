/** Surrounds every page that needs an account, and makes sure that its work reaches the server. */

import { createContext, type ReactNode, useCallback, useContext, useEffect, useState } from "react";
import { BASE_PATH, signInEvents } from "../api/client";
import { refreshAll } from "../api/queryClient";
import type { Account } from "../api/schema";
import { readAccount } from "../api/session";
import { SignInAgain } from "../features/accounts/SignInPage";
import { refetchTaskQuery } from "../features/tasks/queries";
import { writeSender } from "../features/tasks/requests";
import { Dialog } from "../ui/dialogs/Dialog";
import { toasts } from "../ui/Toasts";
import { LastShown } from "./lastShown";
import { Outbox } from "./outbox";
import { RejectedWritesNotice } from "./RejectedWritesNotice";
import { WriteConflictDialog } from "./WriteConflictDialog";

const ASK_AGAIN_MS = 2000;

const Context = createContext<{ account: Account; outbox: Outbox } | undefined>(undefined);

export const useSignedIn = () => useContext(Context) as { account: Account; outbox: Outbox };

/**
 * Another server may have had this address before, so the prefix also holds when the account was
 * made.
 */
function prefixOf({ id, created_at }: Account, store: "outbox1" | "shown"): string {
  return `midrib${BASE_PATH}:${store}:${id}@${created_at}:`;
}

export function deleteUnsentWork(account: Account): void {
  const prefixes = [prefixOf(account, "outbox1"), prefixOf(account, "shown")];
  for (const key of Object.keys(localStorage)) {
    if (prefixes.some((prefix) => key.startsWith(prefix))) localStorage.removeItem(key);
  }
}

export const lastShownIn = (datasetId: number, account: Account) =>
  new LastShown(localStorage, `${prefixOf(account, "shown")}${datasetId}`);

function openOutbox(account: Account): Outbox {
  const outbox = new Outbox(writeSender, localStorage, prefixOf(account, "outbox1"));
  outbox.onUncounted = ({ itemName, write }, { message }) => {
    const consequence =
      write.kind === "submission" ? " Your answer is saved, but does not count." : "";
    toasts.show(`${itemName}: ${message}${consequence}`, { stays: true });
  };
  outbox.onDelivery = ({ write }, advance) => {
    refetchTaskQuery("answered");
    const bringsWorkload = advance || (write.kind === "submission" && write.batchOf);
    if (write.kind !== "draft" && !bringsWorkload) refetchTaskQuery("workload");
  };
  return outbox;
}

export function SignedIn({ account, children }: { account: Account; children: ReactNode }) {
  const [outbox] = useState(() => openOutbox(account));
  const [signOut, setSignOut] = useState<"expired" | "replaced">();

  useEffect(() => {
    const aborter = new AbortController();
    const handleSignOut = (event: Event) =>
      setSignOut((event as CustomEvent).detail === "someone-else" ? "replaced" : "expired");
    signInEvents.addEventListener("lost", handleSignOut, aborter);
    window.addEventListener("online", outbox.sendNow, aborter);
    const handleVisibility = () => outbox.setPageHidden(document.hidden);
    document.addEventListener("visibilitychange", handleVisibility, aborter);
    window.addEventListener("pagehide", () => outbox.setPageHidden(true), aborter);
    outbox.sendNow();
    return () => aborter.abort();
  }, [outbox]);

  const resume = useCallback(async () => {
    await readAccount();
    setSignOut(undefined);
    outbox.sendNow();
    refreshAll();
  }, [outbox]);

  // The person may sign in again from another tab.
  useEffect(() => {
    if (!signOut) return;
    const timer = setInterval(() => resume().catch(() => {}), ASK_AGAIN_MS);
    return () => clearInterval(timer);
  }, [signOut, resume]);

  return (
    <Context value={{ account, outbox }}>
      <RejectedWritesNotice outbox={outbox} />
      {children}
      <WriteConflictDialog outbox={outbox} />
      {signOut && (
        <Dialog title="Sign in again">
          <p className="muted">
            {signOut === "expired"
              ? "You have been signed out."
              : "Someone else has signed in from another tab."}{" "}
            The work of <bdi>{account.username}</bdi> is safe on this device.
          </p>
          <SignInAgain account={account} onSignedIn={resume} />
          {signOut === "expired" ? (
            <a href="sign-in">Use another account</a>
          ) : (
            <a href="./">Go on with the other account</a>
          )}
        </Dialog>
      )}
    </Context>
  );
}
