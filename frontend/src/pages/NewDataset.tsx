import { useRef, useState } from "react";
import { useLocation } from "wouter";
import { api, bodyOf } from "../api/client";
import type { NewDataset as Settings } from "../api/schema";
import { Field, Form, Select } from "../ui/Form";
import { Page } from "../ui/Page";
import { FOREGROUNDS, HOLES } from "./dataset/choices";
import { FileChooser, useUpload } from "./dataset/FileChooser";

export function NewDataset() {
  const [, navigate] = useLocation();
  const upload = useUpload();
  const [name, setName] = useState<string>();
  // If the upload fails, trying again must not make a second dataset.
  const created = useRef<number>(undefined);
  const suggestedName = upload.files[0]?.origin.replace(/\.zip$/i, "") ?? "";

  async function create(fields: Record<string, string>) {
    const body = {
      name: fields.name,
      votes_needed: Number(fields.votes),
      extra_tips: Number(fields.extraTips),
      holes: fields.holes as Settings["holes"],
      foreground: fields.foreground as Settings["foreground"],
    };
    created.current ??= (await bodyOf(api.POST("/api/v1/datasets", { body }))).id;
    await upload.send(created.current);
    navigate(`/datasets/${created.current}`, { replace: true });
  }

  return (
    <Page title="New dataset" narrow>
      <section className="card">
        <Form action="Create dataset" onSubmit={create}>
          <FileChooser upload={upload} />
          <Field
            label="Name"
            name="name"
            maxLength={120}
            value={name ?? suggestedName}
            onChange={(event) => setName(event.target.value)}
          />
          <Field
            label="Votes for each item"
            name="votes"
            type="number"
            min={1}
            max={50}
            defaultValue={3}
            help="That many people prune each item, blind to each other. Choose 1 to work alone."
          />
          <details>
            <summary>More settings</summary>
            <Select label="Holes and specks" name="holes" options={HOLES} />
            <Select label="The object is" name="foreground" options={FOREGROUNDS} />
            <Field
              label="Extra tips to start with"
              name="extraTips"
              type="number"
              min={0}
              max={50}
              defaultValue={2}
              help="The editor opens this much richer than the automatic skeleton."
            />
          </details>
        </Form>
      </section>
    </Page>
  );
}
