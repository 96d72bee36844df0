import { api, bodyOf } from "../api/client";
import { refreshAll } from "../api/queries";
import { useSignedIn } from "../saving/SignedIn";
import { Field, Form } from "../ui/Form";
import { Page } from "../ui/Page";
import { toasts } from "../ui/Toasts";
import { ApiTokens } from "./ApiTokens";
import { enter } from "./SignIn";

export function AccountPage() {
  const { account, outbox } = useSignedIn();

  async function changePassword({ current, chosen }: Record<string, string>) {
    const body = { current_password: current, new_password: chosen };
    await bodyOf(api.PUT("/api/v1/me/password", { body }));
    await refreshAll();
    toasts.show("Your password is set.");
  }

  async function signOut() {
    await outbox.tried();
    await bodyOf(api.DELETE("/api/v1/session"));
    enter("/sign-in");
  }

  return (
    <Page title={account.username} narrow>
      <section className="card">
        <h2>{account.has_password ? "Change your password" : "Choose a password"}</h2>
        {!account.has_password && (
          <p className="muted">You came in by a link. A password lets you sign in again.</p>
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
            help="At least 8 characters. Your other browsers are signed out. API tokens go on working until you revoke them below."
          />
        </Form>
      </section>
      <ApiTokens />
      <Form action="Sign out" onSubmit={signOut} quiet />
    </Page>
  );
}
