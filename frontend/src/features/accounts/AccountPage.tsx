import { Download, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, bodyOf, SITE } from "../../api/client";
import { refreshAll } from "../../api/queryClient";
import type { OwnErasure } from "../../api/schema";
import { deleteUnsentWork, useSignedIn } from "../../saving/SignedIn";
import { Checkbox, Field, Form } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { toasts } from "../../ui/Toasts";
import { ErasureDialog } from "../people/ErasureDialog";
import { ApiTokens } from "./ApiTokens";
import { loadFreshPage } from "./navigation";

export function AccountPage() {
  const { account, outbox } = useSignedIn();
  const [isErasing, setIsErasing] = useState(false);

  async function changePassword({ current, chosen, keep }: Record<string, string>) {
    const body = { current_password: current, new_password: chosen, keep_tokens: Boolean(keep) };
    await bodyOf(api.PUT("/api/v1/me/password", { body }));
    await refreshAll();
    toasts.show("Your password is set.");
  }

  async function erase(body: OwnErasure) {
    await bodyOf(api.POST("/api/v1/me/erasure", { body }));
    deleteUnsentWork(account);
    loadFreshPage("/sign-in?erased");
    await new Promise(() => {}); // never resolves, so nothing is fetched while the page unloads
  }

  async function signOut() {
    await outbox.flush();
    await bodyOf(api.DELETE("/api/v1/session"));
    loadFreshPage("/sign-in");
  }

  if (account.only_dataset !== null) {
    return (
      <Page title={account.username} narrow>
        <p>
          In this browser you are signed in only to work on one dataset. To download your data or
          delete your account, use the browser that you first started in, or ask the researcher.
        </p>
        <Form action="Sign out" onSubmit={signOut} quiet>
          <p className="warning">If you sign out, only the researcher can let you back in.</p>
        </Form>
      </Page>
    );
  }

  return (
    <Page title={account.username} narrow>
      <section className="card">
        <h2>{account.has_password ? "Change your password" : "Choose a password"}</h2>
        {!account.has_password && (
          <p className="muted">
            You signed in with a link. Choose a password so that you can sign in again later.
          </p>
        )}
        <Form action="Save password" onSubmit={changePassword} resets>
          {account.has_password && (
            <Field
              label="Current password"
              name="current"
              type="password"
              autoComplete="current-password"
            />
          )}
          <Field
            label="New password"
            name="chosen"
            type="password"
            autoComplete="new-password"
            help="Use at least 8 characters. You will be signed out in your other browsers."
          />
          {account.has_password && (
            <Checkbox
              label="Keep my API tokens"
              name="keep"
              help="If you do not keep them, they stop working. Do not keep them if someone else may know your password."
            />
          )}
        </Form>
      </section>
      <ApiTokens />
      <section className="card">
        <h2>Your data</h2>
        <div className="row wrap">
          <a className="button" href={`${SITE}/api/v1/me/data`} download>
            <Download aria-hidden /> Download all that is stored about you
          </a>
          {account.username !== "admin" && (
            <button type="button" className="button" onClick={() => setIsErasing(true)}>
              <Trash2 aria-hidden /> Delete your account
            </button>
          )}
        </div>
      </section>
      {isErasing && (
        <ErasureDialog
          title="Delete your account?"
          erase={erase}
          onClose={() => setIsErasing(false)}
        >
          {account.participant && (
            <p className="warning">
              The researcher will no longer see your participant ID. If you expect a payment, wait
              until you have received it.
            </p>
          )}
          {account.has_password && (
            <Field
              label="Your password"
              name="password"
              type="password"
              autoComplete="current-password"
            />
          )}
        </ErasureDialog>
      )}
      <Form action="Sign out" onSubmit={signOut} quiet>
        {account.participant && !account.has_password && (
          <p className="warning">
            You have no password. If you sign out, only the researcher can let you back in.
          </p>
        )}
      </Form>
    </Page>
  );
}
