import { lazy, Suspense } from "react";
import { Waiting } from "./Loaded";

const Markdown = lazy(() => import("./Markdown"));

export function Guidelines({ datasetId, text }: { datasetId: number; text?: string }) {
  return <Prose label="Guidelines" datasetId={datasetId} text={text} />;
}

/** A user's Markdown. It can show pictures only with their dataset. */
export function Prose({
  label,
  datasetId,
  text,
}: {
  label: string;
  datasetId?: number;
  text?: string;
}) {
  if (!text?.trim()) return null;
  return (
    <article className="prose" aria-label={label}>
      <Suspense fallback={<Waiting />}>
        <Markdown datasetId={datasetId} text={text} />
      </Suspense>
    </article>
  );
}
