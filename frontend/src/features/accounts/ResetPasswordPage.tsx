import { api, bodyOf } from "../../api/client";
import { hasStatus } from "../../api/errors";
import { Field, Form } from "../../ui/Form";
import { SignedOutPage } from "../../ui/Page";
import { loadFreshPage, useLinkToken } from "./navigation";

export function ResetPasswordPage() {
  const token = useLinkToken();

  async function reset({ chosen }: Record<string, string>) {
    const body = { token, new_password: chosen };
    await bodyOf(api.POST("/api/v1/session/reset", { body })).catch((error) => {
      if (!hasStatus(error, 401)) throw error;
      throw new Error("This link has expired or has been used. Ask an admin for a new one.");
    });
    loadFreshPage("/");
  }

  return (
    <SignedOutPage title="Choose a new password">
      <Form key={token} action="Save and sign in" onSubmit={reset}>
        <Field
          label="New password"
          name="chosen"
          type="password"
          autoComplete="new-password"
          help="Use at least 8 characters. You will be signed out everywhere else, and your API tokens will stop working."
        />
      </Form>
    </SignedOutPage>
  );
}
