import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import gfm from "remark-gfm";

const PLUGINS = [gfm];

// A relative address would lead into Cortex itself, which is never what a model's text means.
const keepSafe = (url: string) => (/^(https?:\/\/|mailto:)/i.test(url) ? url : undefined);

function OutsideLink({ href, children }: { href?: string; children: ReactNode }) {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer" className="text-link">
      {children}
    </a>
  );
}

const COMPONENTS: Components = {
  a: ({ href, children }) => <OutsideLink href={href}>{children}</OutsideLink>,
  // Fetching an image would hand its address, and whatever a model put there, to a stranger.
  img: ({ src, alt }) => <OutsideLink href={src}>[Image{alt && `: ${alt}`}]</OutsideLink>,
  input: ({ checked }) => (
    <input type="checkbox" disabled checked={checked} aria-label={checked ? "Done" : "To do"} />
  ),
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto">
      <table>{children}</table>
    </div>
  ),
};

/** HTML in the text stays text. */
export default function MarkdownBody({ text }: { text: string }) {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} urlTransform={keepSafe} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
}
