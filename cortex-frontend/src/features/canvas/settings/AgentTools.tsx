import { useQuery } from "@tanstack/react-query";
import { X } from "lucide-react";
import { configure } from "@/features/drawing/editing/edits";
import { allTools, EFFECTS } from "@/features/tools/queries";
import type { NodeOf } from "@/shared/api/types";
import { IconButton } from "@/shared/ui/Button";
import { NumberField } from "@/shared/ui/DraftFields";
import { Select } from "@/shared/ui/Fields";
import { focusAround } from "@/shared/ui/focus";
import { Section } from "@/shared/ui/SidePanel";
import { ToolSetupNotice } from "./ToolSettings";

const MOST_TOOLS = 64;

export function AgentTools({ spec }: { spec: NodeOf<"agent"> }) {
  const { data: tools, error } = useQuery(allTools);
  const names = spec.config?.tools ?? [];
  const offered = tools?.filter(({ name }) => !names.includes(name)) ?? [];
  const needs = new Set(
    tools?.flatMap(({ name, missing }) => (names.includes(name) && missing) || []),
  );
  const hint =
    tools?.length === 0
      ? "Tools are switched off on this Cortex."
      : "It calls them as it sees fit.";

  return (
    <Section>
      <Select
        label="Tools"
        hint={error?.message ?? hint}
        value=""
        disabled={names.length >= MOST_TOOLS}
        onChange={({ target }) => configure(spec, { tools: [...names, target.value] })}
      >
        <option value="">Add a tool…</option>
        {offered.map(({ name, title }) => (
          <option key={name} value={name}>
            {title}
          </option>
        ))}
      </Select>
      {names.length > 0 && (
        <>
          <ul aria-label="Its tools" className="divide-y rounded-lg border">
            {names.map((name) => {
              const tool = tools?.find((candidate) => candidate.name === name);
              return (
                <li
                  key={name}
                  title={tool?.description}
                  className="flex items-center py-1 pr-1 pl-2.5"
                >
                  <div className="min-w-0 flex-1">
                    <p className="truncate">{tool?.title ?? name}</p>
                    <p className="text-xs text-muted">
                      {tool ? EFFECTS[tool.effect] : tools && "Unavailable"}
                    </p>
                  </div>
                  <IconButton
                    label={`Remove ${tool?.title ?? name}`}
                    onClick={({ currentTarget }) => {
                      focusAround(currentTarget);
                      configure(spec, { tools: names.filter((other) => other !== name) });
                    }}
                  >
                    <X className="size-3.5" />
                  </IconButton>
                </li>
              );
            })}
          </ul>
          {[...needs].map((need) => (
            <ToolSetupNotice key={need} need={need} />
          ))}
          <NumberField
            label="Step cap"
            hint="Turns in which it may call tools, before it must answer."
            placeholder="6"
            min={1}
            max={50}
            value={spec.config?.max_steps}
            onChange={(max_steps) => configure(spec, { max_steps })}
          />
        </>
      )}
    </Section>
  );
}
