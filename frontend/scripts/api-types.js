/**
 * Reads the API's description from stdin, and writes its types and the ranges of its requests'
 * fields. With --check it writes nothing, and fails if either file is out of date.
 */

import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const [TYPES, RANGES] = ["src/api/schema.d.ts", "src/api/ranges.ts"];
/** From JSON Schema's keywords to an input's attributes. */
const ATTRIBUTES = { minimum: "min", maximum: "max", maxLength: "maxLength" };

function requestSchemas({ paths, components: { schemas } }) {
  const namesIn = (part) =>
    Array.from(JSON.stringify(part).matchAll(/#\/components\/schemas\/([^"]+)/g), (m) => m[1]);
  const operations = Object.values(paths).flatMap(Object.values);
  const names = new Set(namesIn(operations.map(({ requestBody }) => requestBody)));
  for (const name of names) for (const inner of namesIn(schemas[name])) names.add(inner);
  return [...names].sort().map((name) => [name.replace(/-Input$/, ""), schemas[name]]);
}

function rangeLines({ properties = {} }) {
  return Object.entries(properties).flatMap(([field, schema]) => {
    const keywords = Object.assign({}, schema, ...(schema.anyOf ?? []));
    const bounds = Object.entries(ATTRIBUTES)
      .filter(([keyword]) => keyword in keywords)
      .map(([keyword, attribute]) => `${attribute}: ${keywords[keyword]}`);
    return bounds.length ? [`    ${field}: { ${bounds.join(", ")} },`] : [];
  });
}

function rangesSource(description) {
  const blocks = requestSchemas(description).flatMap(([name, schema]) => {
    const lines = rangeLines(schema);
    return lines.length ? [`  ${name}: {`, ...lines, "  },"] : [];
  });
  const head =
    "/** What the API accepts, as attributes of an input. `make api-types` writes this. */";
  return [head, "", "export const RANGES = {", ...blocks, "} as const;", ""].join("\n");
}

const isCheck = process.argv.includes("--check");
const input = await text(process.stdin);
const ranges = rangesSource(JSON.parse(input));
const options = ["--root-types", "--root-types-no-schema-prefix", "--default-non-nullable=false"];
const { status } = spawnSync(
  "openapi-typescript",
  [...options, "-o", TYPES, ...(isCheck ? ["--check"] : [])],
  { input, stdio: ["pipe", "inherit", "inherit"] },
);
process.exitCode = status ?? 1;
if (!isCheck) {
  writeFileSync(RANGES, ranges);
} else if (readFileSync(RANGES, "utf8") !== ranges) {
  console.error(`${RANGES} is out of date.`);
  process.exitCode = 1;
}
