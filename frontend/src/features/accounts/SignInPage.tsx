import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { api, bodyOf, SITE } from "../../api/client";
import { hasStatus } from "../../api/errors";
import type { Account } from "../../api/schema";
import { useAccountQuery } from "../../api/session";
import { Field, Form } from "../../ui/Form";
import { Failure, Waiting } from "../../ui/Loaded";
import { SignedOutPage } from "../../ui/Page";
import { loadFreshPage, useLinkToken } from "./navigation";
import { exchangeToken } from "./requests";

/** Also shown instead of any page that needs an account. That page opens after signing in. */
export function SignInPage({ isOwnPage = false }: { isOwnPage?: boolean }) {
  const token = useLinkToken();
  return (
    <SignedOutPage title="Sign in">
      {location.search === "?erased" && <p role="status">Your account is deleted.</p>}
      {isOwnPage && token ? (
        <SignInByLink key={token} token={token} />
      ) : (
        <SignInByPassword onSignedIn={() => (isOwnPage ? loadFreshPage("/") : location.reload())} />
      )}
    </SignedOutPage>
  );
}

function SignInByLink({ token }: { token: string }) {
  const account = useAccountQuery().data;
  const { mutate, error } = useMutation({
    mutationFn: exchangeToken,
    onSuccess: () => loadFreshPage("/"),
  });
  useEffect(() => mutate(token), [token, mutate]);
  if (!error) return <Waiting text="Signing you in" />;
  if (!hasStatus(error, 401)) return <Failure error={error} onRetry={() => mutate(token)} />;
  return (
    <>
      <p className="error" role="alert">
        That link has expired or has been used. Ask for a new one, or sign in with your password. If
        this is your own server, restart it to get a new link.
      </p>
      {account && (
        <a className="button" href={`${SITE}/`}>
          Go on as {account.username}
        </a>
      )}
      <SignInByPassword onSignedIn={() => loadFreshPage("/")} />
    </>
  );
}

function SignInByPassword({ onSignedIn }: { onSignedIn(): unknown }) {
  return (
    <>
      <SignInForm onSignedIn={onSignedIn} />
      <p className="muted">
        No account? Ask a dataset's manager for an invite link. Forgotten your password? An admin
        can send you a link to choose another.
      </p>
      <details>
        <summary>Is this your own server?</summary>
        <AdminSignInHelp />
      </details>
    </>
  );
}

/** The contents of the dialog that opens over a page when its sign-in has expired. */
export function SignInAgain({ account, onSignedIn }: { account: Account; onSignedIn(): unknown }) {
  if (account.has_password) {
    return <SignInForm username={account.username} onSignedIn={onSignedIn} />;
  }
  return (
    <>
      <p>
        You signed in with a link and have no password. Open a new sign-in link in another tab, and
        this page will continue by itself.
      </p>
      {account.participant ? (
        <p className="muted">The researcher can send you a new link.</p>
      ) : (
        <AdminSignInHelp />
      )}
    </>
  );
}

function AdminSignInHelp() {
  return (
    <p className="muted">
      As long as the account <code>admin</code> has no password, Midrib prints a sign-in link each
      time that it starts. At any time, <code>midrib reset-password admin</code> prints a link for
      choosing a password.
    </p>
  );
}

function SignInForm({ username, onSignedIn }: { username?: string; onSignedIn(): unknown }) {
  async function signIn({ username, password }: Record<string, string>) {
    await bodyOf(api.POST("/api/v1/session", { body: { username, password } }));
    await onSignedIn();
  }
  return (
    <Form action="Sign in" onSubmit={signIn}>
      <Field
        label="Username"
        name="username"
        autoComplete="username"
        autoCapitalize="none"
        defaultValue={username}
        readOnly={username !== undefined}
        autoFocus={username === undefined}
      />
      <Field
        label="Password"
        name="password"
        type="password"
        autoComplete="current-password"
        data-first={username !== undefined}
      />
    </Form>
  );
}
