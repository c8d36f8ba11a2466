import { bodyOf, isMarkdown, placeOf, type Quoted } from "@/shared/format/passages";
import { Markdown } from "./Markdown";

export function PassageText({ passage }: { passage: Quoted }) {
  if (isMarkdown(passage)) return <Markdown text={bodyOf(passage)} />;
  return (
    <p dir="auto" className="whitespace-pre-wrap">
      {passage.text}
    </p>
  );
}

/** A passage's document, and its place there. */
export function PassageSource({ passage }: { passage: Quoted }) {
  const place = placeOf(passage);
  return (
    <>
      <bdi className="font-medium text-text">{passage.document}</bdi>
      {place && <span className="text-muted"> · {place}</span>}
    </>
  );
}
