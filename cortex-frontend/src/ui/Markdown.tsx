import { clsx } from "clsx";
import { lazy, memo, Suspense } from "react";
import { indentJson } from "./json";

const MarkdownBody = lazy(() => import("./MarkdownBody"));

/** A model's text, formatted. It reads as plain text until the parser has loaded. */
export const Markdown = memo(function Markdown(props: { text: string; className?: string }) {
  const json = indentJson(props.text);
  return (
    <div className={clsx("markdown", props.className)}>
      {json ? (
        <pre>{json}</pre>
      ) : (
        <Suspense fallback={<p className="whitespace-pre-wrap">{props.text}</p>}>
          <MarkdownBody text={props.text} />
        </Suspense>
      )}
    </div>
  );
});
