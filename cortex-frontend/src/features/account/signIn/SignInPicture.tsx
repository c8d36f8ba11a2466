import { Bot, Database } from "lucide-react";

const AGENTS = ["Triage", "Knowledge", "Resolution"];
const WIRES = ["M80 0C80 50 200 30 200 80", "M264 0V80", "M448 0C448 50 328 30 328 80"];
const FACTS = ["The customer was charged twice.", "Duplicate charges are refunded in full."];

/** The idea of Cortex in one picture, beside the sign-in form. */
export function SignInPicture() {
  return (
    <div className="hidden place-content-center gap-12 bg-[radial-gradient(var(--color-line)_1px,transparent_1px)] bg-size-[20px_20px] lg:grid">
      <div aria-hidden className="w-132">
        <div className="flex justify-between">
          {AGENTS.map((name) => (
            <div key={name} className="floating flex h-12 w-40 items-center gap-2 px-4 font-medium">
              <Bot className="text-muted" /> {name}
            </div>
          ))}
        </div>
        <svg viewBox="0 0 528 80" className="overflow-visible text-memory">
          {WIRES.map((wire) => (
            <path
              key={wire}
              d={wire}
              fill="none"
              stroke="currentColor"
              strokeWidth={1.5}
              strokeDasharray="5 5"
            />
          ))}
        </svg>
        <div className="floating mx-auto grid w-80 gap-2 border-memory/60 p-4">
          <p className="flex items-center gap-2 font-medium">
            <Database className="text-memory" /> Shared memory
          </p>
          {FACTS.map((fact) => (
            <p key={fact} className="rounded-lg bg-memory/8 px-3 py-1.5">
              {fact}
            </p>
          ))}
        </div>
      </div>
      <div className="mx-auto max-w-100 text-center">
        <p className="text-xl font-semibold tracking-tight">Agents that remember, together</p>
        <p className="mt-2 text-lg text-muted">
          Draw a pipeline around one pool of memory, and see what each agent recalls, learns and
          disputes.
        </p>
      </div>
    </div>
  );
}
