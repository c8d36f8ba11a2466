/** As much of a passage as a visitor is given. */
export interface Quoted {
  document: string;
  heading: string | null;
  page: number | null;
  text: string;
}

// A passage doesn't carry its document's form. Cortex reads these kinds into Markdown.
const READ_AS_MARKDOWN = /\.(md|mdx|markdown|pdf|docx|pptx|xlsx|x?html?|eml)$/i;
const OPENING_HEADINGS = /^(?:#{1,6} .*\n+)+(?=\S)/;

export const isMarkdown = ({ document }: Quoted) => READ_AS_MARKDOWN.test(document);

/** Where in its document a passage is, such as "Refunds › Team plan, page 3". */
export const placeOf = ({ heading, page }: Pick<Quoted, "heading" | "page">) =>
  [heading, page && `page ${page}`].filter(Boolean).join(", ");

/** Its text without the headings that its place already names. */
export const bodyOf = (passage: Quoted) =>
  passage.heading && isMarkdown(passage)
    ? passage.text.replace(OPENING_HEADINGS, "")
    : passage.text;
