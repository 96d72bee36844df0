import { Download } from "lucide-react";
import { useState } from "react";
import { SITE } from "../../api/client";
import type { DatasetView } from "../../api/schema";
import { Dialog } from "../../ui/Dialog";
import { plural } from "../../ui/format";

const PARTS = { thumb: "Thumbnails", mat: "SkeView's .mat files" };

export function DownloadDialog({ dataset, onClose }: { dataset: DatasetView; onClose(): void }) {
  const [parts, setParts] = useState<string[]>([]);
  const { final, items } = dataset.progress;
  const toggle = (part: string) =>
    setParts(parts.includes(part) ? parts.filter((other) => other !== part) : [...parts, part]);
  if (!final) {
    return (
      <Dialog title="Nothing to download yet" onClose={onClose}>
        <p>An item has its GT once it has {plural(dataset.votes_needed ?? 1, "vote")}.</p>
      </Dialog>
    );
  }
  return (
    <Dialog title="Download GT" onClose={onClose}>
      <p>
        A zip of the {plural(final, "final item")} out of {items.toLocaleString("en")}: shapes,
        skeletons, graphs and a table of measures. You can add:
      </p>
      <div>
        {Object.entries(PARTS).map(([part, label]) => (
          <label key={part} className="check">
            <input type="checkbox" checked={parts.includes(part)} onChange={() => toggle(part)} />
            {label}
          </label>
        ))}
      </div>
      <div className="row end">
        <a
          className="button primary"
          href={`${SITE}/api/v1/datasets/${dataset.id}/export?include=${parts.join()}`}
          download
        >
          <Download aria-hidden /> Download zip
        </a>
      </div>
    </Dialog>
  );
}
