import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import { clsx } from "clsx";
import { use, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { markFailedLine, pythonEditing } from "./pythonEditing";
import { Variables } from "./variables";

const MOST_CHARACTERS = 100_000;
const EXAMPLE = 'order = inputs["input"]\nlen(order["items"])';

/** Marks a change that came from the canvas, as by an undo there, and needn't go back to it. */
const fromCanvas = Annotation.define<true>();

interface CodeEditorProps {
  value: string;
  failedLine?: number;
  takesFocus?: boolean;
  readOnly: boolean;
  describedBy: string;
  className: string;
  onChange: (value: string) => void;
}

export default function CodeEditor(props: CodeEditorProps) {
  const { value, failedLine, takesFocus, readOnly, describedBy, className, onChange } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const variables = use(Variables);
  const latest = useEffectEvent(() => ({ value, variables, onChange }));

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: host.current ?? undefined,
      doc: latest().value,
      extensions: [
        pythonEditing(() => latest().variables),
        placeholder(EXAMPLE),
        EditorState.readOnly.of(readOnly),
        EditorState.changeFilter.of(({ newDoc }) => newDoc.length <= MOST_CHARACTERS),
        EditorView.contentAttributes.of({
          "aria-label": "Code",
          "aria-describedby": describedBy,
          tabindex: "0",
        }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((change) => change.annotation(fromCanvas)))
            latest().onChange(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    // After the dialog around it has opened, which moves the focus itself.
    if (takesFocus) requestAnimationFrame(() => editor.focus());
    return () => editor.destroy();
  }, [readOnly, describedBy, takesFocus]);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.eq(editor.state.toText(value))) return;
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: value },
      annotations: fromCanvas.of(true),
    });
  }, [value]);

  useEffect(() => {
    const editor = view.current;
    if (!editor) return;
    editor.dispatch({ effects: markFailedLine.of(failedLine) });
    const { doc } = editor.state;
    if (failedLine && failedLine <= doc.lines && !editor.hasFocus)
      editor.scrollDOM.scrollTop = editor.lineBlockAt(doc.line(failedLine).from).top - 60;
  }, [failedLine, value]);

  return (
    <div
      ref={host}
      className={clsx(
        "rounded-lg border border-edge/45 bg-card -outline-offset-1 focus-within:outline-[1.5px]",
        className,
      )}
    />
  );
}
