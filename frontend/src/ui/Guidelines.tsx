import { lazy, Suspense } from "react";
import { Waiting } from "./Loaded";

const Markdown = lazy(() => import("./Markdown"));

export function Guidelines({ datasetId, text }: { datasetId: number; text?: string }) {
  if (!text?.trim()) return null;
  return (
    <article className="prose" aria-label="Guidelines">
      <Suspense fallback={<Waiting />}>
        <Markdown datasetId={datasetId} text={text} />
      </Suspense>
    </article>
  );
}
