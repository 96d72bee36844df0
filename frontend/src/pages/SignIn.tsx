import { useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api, bodyOf, SITE } from "../api/client";
import { Field, Form } from "../ui/Form";
import { Waiting } from "../ui/Loaded";
import { Doorway } from "../ui/Page";

export const exchangeToken = (token: string) =>
  bodyOf(api.POST("/api/v1/session/exchange", { body: { token } }));

/** A fresh page, so that nothing of one person's stays in memory for the next. */
export const enter = (path: string) => location.replace(SITE + path);

/** Shown in place of any page that needs an account, which then opens. */
export function SignIn({ isOwnPage = false }: { isOwnPage?: boolean }) {
  const [token] = useState(isOwnPage ? location.hash.slice(1) : "");
  const { mutate, error } = useMutation({ mutationFn: exchangeToken, onSuccess: () => enter("/") });
  useEffect(() => {
    if (!token) return;
    history.replaceState(null, "", location.pathname);
    mutate(token);
  }, [token, mutate]);

  return (
    <Doorway title="Sign in">
      {token && !error ? (
        <Waiting text="Signing you in" />
      ) : (
        <>
          {error && (
            <p className="error" role="alert">
              That link has expired or has been used. Start the server again for a new one, or sign
              in with your password.
            </p>
          )}
          <SignInForm onSignedIn={() => (isOwnPage ? enter("/") : location.reload())} />
          <p className="muted">
            No account? Ask a dataset's manager for an invite link. Forgotten your password? An
            admin can send you a link to choose another.
          </p>
        </>
      )}
    </Doorway>
  );
}

export function SignInForm({ username, onSignedIn }: { username?: string; onSignedIn(): unknown }) {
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
