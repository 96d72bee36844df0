/** Loaded only where there is Markdown to show. HTML in the text stays text. */

import ReactMarkdown from "react-markdown";
import remarkGfm from "remark-gfm";
import { SITE } from "../api/client";

const UPLOADED_PICTURE = /^illustrations\/\d+\.\w+$/;

export default function Markdown({ datasetId, text }: { datasetId?: number; text: string }) {
  return (
    <ReactMarkdown
      remarkPlugins={[[remarkGfm, { singleTilde: false }]]}
      components={{
        h1: "h2",
        h2: "h3",
        // A link to a footnote would follow the page's <base>, away from the guidelines.
        // react-markdown gives a `javascript:` link an empty address.
        a: ({ href = "", children }) =>
          !href || href.startsWith("#") ? (
            children
          ) : (
            <a href={href} target="_blank" rel="noreferrer">
              {children}
            </a>
          ),
        // Pages load nothing from other hosts.
        img: ({ src = "", alt = "" }) =>
          datasetId && UPLOADED_PICTURE.test(src) ? (
            <img src={`${SITE}/api/v1/datasets/${datasetId}/${src}`} alt={alt} title={alt} />
          ) : (
            <span className="muted">
              [{alt || "A picture"}
              {datasetId && ": pictures are shown only if they are uploaded to Midrib"}]
            </span>
          ),
      }}
    >
      {text}
    </ReactMarkdown>
  );
}
