/** Loaded only where a dataset has guidelines. HTML in the text stays text. */

import ReactMarkdown from "react-markdown";
import { SITE } from "../api/client";

const OWN_PICTURE = /^illustrations\/\d+\.\w+$/;

export default function Markdown({ datasetId, text }: { datasetId: number; text: string }) {
  return (
    <ReactMarkdown
      components={{
        h1: "h2",
        h2: "h3",
        a: ({ href, children }) => (
          <a href={href} target="_blank" rel="noreferrer">
            {children}
          </a>
        ),
        // Pages load nothing from other hosts.
        img: ({ src = "", alt = "" }) =>
          OWN_PICTURE.test(src) ? (
            <img src={`${SITE}/api/v1/datasets/${datasetId}/${src}`} alt={alt} title={alt} />
          ) : (
            <span className="muted">[{alt || "A picture"}: it has to be uploaded here]</span>
          ),
      }}
    >
      {text}
    </ReactMarkdown>
  );
}
