import { lazy, Suspense } from "react";
import { ErrorBoundary } from "./ErrorBoundary";
import { Waiting } from "./Loaded";

const Markdown = lazy(() => import("./Markdown"));

export function Guidelines({ datasetId, text }: { datasetId: number; text?: string }) {
  return <Prose label="Guidelines" datasetId={datasetId} text={text} />;
}

/** Shows Markdown that a user wrote. Pictures are shown only if `datasetId` is given. */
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
      <ErrorBoundary resetKey={text} fallback={() => <Unformatted text={text} />}>
        <Suspense fallback={<Waiting />}>
          <Markdown datasetId={datasetId} text={text} />
        </Suspense>
      </ErrorBoundary>
    </article>
  );
}

/** Used when the Markdown script fails to load, as in a page left open during an upgrade. */
function Unformatted({ text }: { text: string }) {
  return (
    <>
      <p className="warning" role="status">
        Part of the page did not load, so this is shown as plain text. Reload the page to see its
        formatting and pictures.
      </p>
      <p className="unformatted">{text}</p>
    </>
  );
}
