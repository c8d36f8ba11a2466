import { clsx } from "clsx";
import { lazy, memo, Suspense } from "react";
import { indentJson } from "@/shared/format/json";
import { ErrorBoundary } from "./ErrorBoundary";

const MarkdownBody = lazy(() => import("./MarkdownBody"));

// Parsing very long or very deeply nested text, as from a stuck model, would freeze the page.
const MOST_CHARACTERS = 50_000;
const ENDLESS_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){50}/m;

/** A model's text, formatted. It reads as plain text until the parser has loaded, or if that fails. */
export const Markdown = memo(function Markdown(props: { text: string; className?: string }) {
  const { text, className } = props;
  const json = indentJson(text);
  const plain = <div className="whitespace-pre-wrap">{text}</div>;
  return (
    <div className={clsx("markdown", className)}>
      {json ? (
        <pre>{json}</pre>
      ) : text.length > MOST_CHARACTERS || ENDLESS_NESTING.test(text) ? (
        plain
      ) : (
        <ErrorBoundary fallback={plain}>
          <Suspense fallback={plain}>
            <MarkdownBody text={text} />
          </Suspense>
        </ErrorBoundary>
      )}
    </div>
  );
});
