/** Ways to handle all the fields of an API type, so that a new field is not dropped silently. */

/**
 * `Fields` with every key required, though an optional one may still be undefined. Code that
 * builds an answer field by field uses this type, so that tsc reports a field that it lacks.
 */
export type EveryField<Fields> = { [Name in keyof Required<Fields>]: Fields[Name] };

/** Leaves out the fields that are null, undefined, false, or an empty string, list or object. */
export function nonEmptyFields<Fields extends object>(fields: Fields): Partial<Fields> {
  const entries = Object.entries(fields).filter(([, value]) => !isEmpty(value));
  return Object.fromEntries(entries) as Partial<Fields>;
}

function isEmpty(value: unknown): boolean {
  if (Array.isArray(value)) return value.length === 0;
  if (value && typeof value === "object") return Object.keys(value).length === 0;
  return !value && value !== 0;
}
