import type { Graph, ToolAnswer } from "@/shared/api/types";
import { TextArea } from "@/shared/ui/Fields";

type Answers = Record<string, ToolAnswer>;

const CHOICES = {
  real: "Runs as in any trial",
  answers: "Gives this answer",
  fails: "Fails with this error",
};

/** The names of the tool nodes by id. An answer may also be for one that is nested, or has gone. */
export function toolNames(graph: Graph, answers: Answers): Record<string, string> {
  const tools = graph.nodes?.filter(({ kind }) => kind === "tool") ?? [];
  return Object.fromEntries([
    ...Object.keys(answers).map((path) => [path, path]),
    ...tools.map(({ id, name }) => [id, name || id]),
  ]);
}

interface ToolAnswersProps {
  tools: Record<string, string>;
  answers: Answers;
  onChange: (answers: Answers) => void;
}

export function ToolAnswers({ tools, answers, onChange }: ToolAnswersProps) {
  const change = (path: string, part: Partial<ToolAnswer>) =>
    onChange({
      ...answers,
      [path]: { text: "", data: null, fails: false, ...answers[path], ...part },
    });
  const remove = (path: string) =>
    onChange(Object.fromEntries(Object.entries(answers).filter(([other]) => other !== path)));

  return (
    <div className="grid grid-cols-1 gap-1.5">
      <p className="font-medium">Tool answers</p>
      {Object.entries(tools).map(([path, name]) => {
        const answer = answers[path];
        return (
          <div
            key={path}
            role="group"
            aria-label={name}
            className="grid grid-cols-1 gap-2 rounded-xl border bg-canvas p-3"
          >
            <label className="flex items-center justify-between gap-3 font-medium">
              {name}
              <select
                className="control h-8.5 w-48! shrink-0 font-normal"
                value={!answer ? "real" : answer.fails ? "fails" : "answers"}
                onChange={({ target: { value } }) =>
                  value === "real" ? remove(path) : change(path, { fails: value === "fails" })
                }
              >
                {Object.entries(CHOICES).map(([value, words]) => (
                  <option key={value} value={value}>
                    {words}
                  </option>
                ))}
              </select>
            </label>
            {answer && (
              <textarea
                rows={1}
                aria-label={answer.fails ? "Error" : "Answer"}
                placeholder={`Such as: ${answer.fails ? "The API answered 503." : '{"days": 3}'}`}
                className="control field-sizing-content max-h-40"
                value={answer.text}
                onChange={({ target }) => change(path, { text: target.value })}
              />
            )}
            {answer && answer.data !== null && !answer.fails && (
              <TextArea
                label="Its fields, as JSON"
                className="control field-sizing-content max-h-40"
                value={answer.data}
                onChange={({ target }) => change(path, { data: target.value })}
              />
            )}
          </div>
        );
      })}
      <p className="text-sm text-muted">
        In a trial, tools that read are called and those that write are left out.
      </p>
    </div>
  );
}
