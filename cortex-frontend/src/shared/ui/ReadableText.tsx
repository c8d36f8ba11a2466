import { Fragment } from "react";
import { indentJson, isRecord, parseStructure, plainText } from "@/shared/format/json";

/** Parsing rounds a number this long, and a reader must see the digits that were written. */
const LONG_NUMBER = /\d{16}/;

/** Plain text as it is, and a structured answer as labelled fields. */
export function ReadableText({ text }: { text: string }) {
  const structure = parseStructure(text);
  if (!structure) return <p className="whitespace-pre-wrap">{text}</p>;
  if (LONG_NUMBER.test(text))
    return <pre className="text-sm whitespace-pre-wrap">{indentJson(text)}</pre>;
  return <Value value={structure} />;
}

function Value({ value }: { value: unknown }) {
  if (Array.isArray(value) && value.length > 0) {
    return (
      <ul className="grid list-disc gap-1 pl-4 marker:text-muted">
        {value.map((item, index) => (
          <li key={index}>
            <Value value={item} />
          </li>
        ))}
      </ul>
    );
  }
  if (isRecord(value) && Object.keys(value).length > 0) {
    return (
      <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-4 gap-y-1">
        {Object.entries(value).map(([name, field]) => (
          <Fragment key={name}>
            <dt className="text-muted">{name}</dt>
            <dd>
              <Value value={field} />
            </dd>
          </Fragment>
        ))}
      </dl>
    );
  }
  return <span className="whitespace-pre-wrap">{plainText(value)}</span>;
}
