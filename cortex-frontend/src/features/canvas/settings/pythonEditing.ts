/** How the code editor behaves and looks, as CodeMirror extensions. */
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  closeCompletion,
  completionKeymap,
  insertCompletionText,
  pickedCompletion,
  type Completion,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { localCompletionSource, pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Prec, RangeSet, StateEffect, StateField, type Extension } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  gutterLineClass,
  GutterMarker,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { inputKeysAfter } from "./inputKeys";
import type { Variable } from "./variables";

// These run the canvas and close the panel, here as anywhere else.
const PAGE_KEYS = ["Mod-Enter", "Escape"];

function inputsSource(variables: () => Variable[]): CompletionSource {
  return ({ state, pos }) => {
    const line = state.doc.lineAt(pos);
    const found = inputKeysAfter(state.sliceDoc(line.from, pos), variables());
    if (!found) return null;

    // The closing quote and bracket were typed along with the opening ones.
    function apply(view: EditorView, completion: Completion, from: number, to: number) {
      const after = view.state.sliceDoc(to, view.state.doc.lineAt(to).to);
      const rest = /^(?:[\w-]*["'])?/.exec(after)?.[0] ?? "";
      const bracket = view.state.sliceDoc(from - 1, from) === "[" ? "]" : "";
      const end = to + rest.length + Number(bracket !== "" && after[rest.length] === bracket);
      view.dispatch({
        ...insertCompletionText(view.state, completion.label + bracket, from, end),
        annotations: pickedCompletion.of(completion),
      });
    }

    return {
      from: pos - found.replaces,
      filter: false,
      options: found.keys.map(({ key, name, code, type }) => ({
        label: code,
        detail: [name.toLowerCase() !== key && name, type].filter(Boolean).join(" · "),
        apply,
      })),
    };
  };
}

const namesSource: CompletionSource = (context) => {
  const local = localCompletionSource(context);
  return local && { ...local, options: [{ label: "inputs" }, ...local.options] };
};

export const markFailedLine = StateEffect.define<number | undefined>();

const FAILED = "cm-failed-line";
const failedNumber = new (class extends GutterMarker {
  elementClass = FAILED;
})();

/** Where the line that failed begins. It has to be marked anew after each edit. */
const failedAt = StateField.define<number | undefined>({
  create: () => undefined,
  update(at, { effects, docChanged, newDoc }) {
    const mark = effects.find((effect) => effect.is(markFailedLine));
    if (!mark) return docChanged ? undefined : at;
    return mark.value && mark.value <= newDoc.lines ? newDoc.line(mark.value).from : undefined;
  },
  provide: (field) => [
    EditorView.decorations.from(field, (at) =>
      Decoration.set(at === undefined ? [] : Decoration.line({ class: FAILED }).range(at)),
    ),
    gutterLineClass.from(field, (at) =>
      RangeSet.of(at === undefined ? [] : failedNumber.range(at)),
    ),
  ],
});

// The page's own colours, which follow its theme.
const COLOURS = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--color-running)" },
  { tag: tags.string, color: "var(--color-success)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--color-memory)" },
  { tag: tags.comment, color: "var(--color-muted)", fontStyle: "italic" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "600" },
]);

const LOOK = EditorView.theme({
  "&": { minHeight: "inherit", maxHeight: "inherit", fontSize: "var(--text-sm)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": {
    flex: "1",
    fontFamily: "var(--font-mono)",
    lineHeight: "19px",
    borderRadius: "7px",
    alignItems: "stretch !important",
    height: "auto",
  },
  ".cm-content": { padding: "6px 0", caretColor: "var(--color-text)", outline: "none" },
  // The rest of a long line hangs far in, so that it isn't read as a statement of its own.
  ".cm-line": { paddingLeft: "calc(6px + 6ch)", textIndent: "-6ch" },
  ".cm-gutters": {
    height: "auto",
    border: "none",
    color: "var(--color-muted)",
    backgroundColor: "var(--color-canvas)",
  },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "26px", padding: "0 6px" },
  ".cm-placeholder": { color: "var(--color-muted)", textIndent: "0" },
  "&.cm-focused .cm-matchingBracket": { backgroundColor: "var(--color-line)" },
  "&.cm-focused .cm-nonmatchingBracket": { backgroundColor: "transparent" },
  [`.${FAILED}`]: { backgroundColor: "color-mix(in srgb, var(--color-error) 10%, transparent)" },
  [`.cm-gutterElement.${FAILED}`]: {
    color: "var(--color-error)",
    fontWeight: "700",
    boxShadow: "inset 2px 0 var(--color-error)",
  },
  ".cm-tooltip": {
    padding: "4px",
    border: "1px solid var(--color-line)",
    borderRadius: "12px",
    backgroundColor: "var(--color-card)",
    boxShadow: "var(--shadow-floating)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    fontFamily: "var(--font-mono)",
    maxHeight: "13rem",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": {
    display: "flex",
    justifyContent: "space-between",
    padding: "0 8px",
    borderRadius: "8px",
    lineHeight: "28px",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": {
    color: "inherit",
    background: "var(--color-wash)",
  },
  ".cm-completionMatchedText": { textDecoration: "none", fontWeight: "700" },
  ".cm-completionDetail": {
    marginLeft: "16px",
    color: "var(--color-muted)",
    fontFamily: "var(--font-sans)",
    fontStyle: "normal",
  },
});

/** Tab moves the focus, as everywhere, unless it accepts a completion. */
export const pythonEditing = (variables: () => Variable[]): Extension => [
  pythonLanguage,
  indentUnit.of("    "),
  indentOnInput(),
  history(),
  lineNumbers(),
  EditorView.lineWrapping,
  bracketMatching(),
  closeBrackets(),
  autocompletion({
    override: [inputsSource(variables), namesSource],
    icons: false,
    defaultKeymap: false,
  }),
  Prec.highest(
    keymap.of([
      { key: "Escape", run: closeCompletion, stopPropagation: true },
      { key: "Tab", run: acceptCompletion },
      ...completionKeymap.filter(({ key }) => key !== "Escape"),
    ]),
  ),
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap.filter(({ key = "" }) => !PAGE_KEYS.includes(key)),
    ...historyKeymap,
  ]),
  failedAt,
  syntaxHighlighting(COLOURS),
  LOOK,
];
