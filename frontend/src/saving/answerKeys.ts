/**
 * Strings by which two answers are compared.
 *
 * Each function names the fields that it treats specially, and takes in all the others. So a new
 * field of an answer counts as a difference without a change here. An empty field counts as
 * absent, because the server fills in defaults that the browser did not send.
 *
 * Devices store fingerprints, so the key of an existing answer must never change.
 */

import { nonEmptyFields } from "../api/fields";
import type { OutlineAnswerInput, TargetAnswerInput, VersionedAnswer } from "../api/schema";

/** An answer's fields besides those that the pruning and outlining editors write. */
export function otherFieldsOf(answer: VersionedAnswer | null) {
  const { targets, outlines, dropped_proposals, corrections, from_filter, ...rest } = answer ?? {};
  const { active_ms, editor_state, version, made_in, ...others } = rest;
  return others;
}

/** The key of what an answer says. How it was made, and how long that took, are left out. */
export function contentKey(answer: VersionedAnswer | null): string {
  const targets = answer?.targets?.length ? answer.targets.map(targetKey) : null;
  const others = sortedEntries(otherFieldsOf(answer));
  const key = JSON.stringify(answer?.outlines?.map(outlineKey) ?? targets);
  return others.length ? key + JSON.stringify(others) : key;
}

/** The key of all that is on screen. For outlines, that includes an unfinished polygon. */
export function screenKey(answer: VersionedAnswer | null): string {
  return contentKey(answer) + ((answer?.outlines && answer.editor_state) ?? "");
}

/** A short string that is the same for a write and for the server's copy of it. */
export function fingerprintOf(
  kind: "draft" | "submission",
  answer: VersionedAnswer | null,
): string {
  let hash = 0;
  for (const letter of contentKey(answer)) hash = (Math.imul(hash, 31) + letter.charCodeAt(0)) | 0;
  return `${kind} ${answer?.active_ms ?? null} ${hash}`;
}

function targetKey({ id, method, parameter, history, step, tips, ...markup }: TargetAnswerInput) {
  const { cuts, crossings, roots, labels = {}, ...others } = markup;
  const known = { cuts, crossings, roots, labels: Object.fromEntries(sortedEntries(labels)) };
  const entries = [...Object.entries(nonEmptyFields(known)), ...sortedEntries(others)];
  return entries.length ? JSON.stringify([tips, ...entries]) : tips;
}

function outlineKey({ shape, label = "", proposal, drawn, ...others }: OutlineAnswerInput) {
  return [shape.counts, label.trim(), ...sortedEntries({ ...others, drawn: drawn?.counts })];
}

function sortedEntries(fields: object): [string, unknown][] {
  return Object.entries(nonEmptyFields(fields)).sort(([a], [b]) => (a < b ? -1 : 1));
}
