import { useState } from "react";
import { api, bodyOf, SITE } from "../../api/client";
import { RANGES } from "../../api/ranges";
import { ActionButton } from "../../ui/ActionButton";
import { Field, Form } from "../../ui/Form";
import { formatDate } from "../../ui/format";
import { Copyable } from "../../ui/SharedLink";
import { useApiTokens } from "./requests";

export function ApiTokens() {
  const [secret, setSecret] = useState<string>();
  const { data, refetch } = useApiTokens();

  async function create({ name }: Record<string, string>) {
    setSecret((await bodyOf(api.POST("/api/v1/me/tokens", { body: { name } }))).token);
    await refetch();
  }

  async function revoke(token_id: number) {
    await bodyOf(api.DELETE("/api/v1/me/tokens/{token_id}", { params: { path: { token_id } } }));
    setSecret(undefined);
  }

  return (
    <section className="card">
      <h2>API tokens</h2>
      <p className="muted">
        A token lets a script use Midrib in your name. The script can do everything that you can, so
        keep the token secret. To see what a script can ask for,{" "}
        <a href={`${SITE}/api/docs`}>browse the API</a>.
      </p>
      <Form action="Create token" onSubmit={create} quiet resets>
        <Field label="What it is for" name="name" {...RANGES.NewToken.name} />
      </Form>
      {secret && (
        <Copyable label="New token" value={secret}>
          Copy the token now. It will not be shown again.
        </Copyable>
      )}
      <ul className="entries">
        {data?.map(({ id, name, created_at }) => (
          <li key={id}>
            <div className="spacer">
              {name || "Unnamed"}{" "}
              <small>Created {formatDate(created_at, { withTime: true })}</small>
            </div>
            <ActionButton className="button small" act={() => revoke(id)}>
              Revoke
            </ActionButton>
          </li>
        ))}
      </ul>
    </section>
  );
}
