/** What the editor says about each pruning method. When the API gains one, tsc asks for its row. */

import type { Method } from "./model/steps";

interface MethodWords {
  /** One sentence for a newcomer. The ladder's panel and the help dialog show it. */
  explanation: string;
  /** Names a rung by its parameter. */
  describeRung(parameter: number): string;
}

export const METHODS: Record<Method, MethodWords> = {
  autoske: {
    explanation: "AutoSke first removes the branches that cover the least area.",
    describeRung: (tips) => `${tips} endpoints`,
  },
  dce: {
    explanation:
      "DCE (discrete curve evolution) keeps a branch for each main corner of the outline.",
    describeRung: (k) => `k = ${k} corners`,
  },
  bpr: {
    explanation:
      "BPR (bending potential ratio) keeps the branches of parts that stick out far enough.",
    describeRung: (threshold) => `threshold ${threshold}`,
  },
  grafting: {
    explanation: "Grafting keeps a branch only if it makes the outline simpler to describe.",
    describeRung: (cost) => `branch cost ${cost}`,
  },
};
