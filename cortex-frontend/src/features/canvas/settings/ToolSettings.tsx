import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { configure } from "@/features/drawing/editing/edits";
import { ArgumentFields } from "@/features/tools/ArgumentFields";
import { JsonField } from "@/features/tools/JsonField";
import { parametersOf, type Arguments } from "@/features/tools/parameters";
import { allTools, EFFECTS } from "@/features/tools/queries";
import type { TextProps } from "@/features/tools/textProps";
import type { NodeOf, Tool } from "@/shared/api/types";
import { GOOGLE_PATH } from "@/shared/navigation/paths";
import { Select } from "@/shared/ui/Fields";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { Segmented } from "@/shared/ui/Segmented";
import { Section } from "@/shared/ui/SidePanel";
import { TemplateField } from "./TemplateField";

const VIEWS = ["Fields", "JSON"] as const;

function Template(props: TextProps) {
  return <TemplateField {...props} compact />;
}

export function ToolSetupNotice({ need }: { need: string }) {
  return (
    <Notice>
      {need}{" "}
      {need.includes("Google") && (
        <Link href={GOOGLE_PATH} className="text-link">
          Open Google settings
        </Link>
      )}
    </Notice>
  );
}

export function ToolSettings({ spec }: { spec: NodeOf<"tool"> }) {
  const query = useQuery(allTools);
  const name = spec.config?.tool ?? "";
  const tool = query.data?.find((candidate) => candidate.name === name);

  function choose(chosen?: Tool) {
    // Keep the arguments that the new tool also takes, as when going from a draft to a send.
    const taken = parametersOf(chosen?.parameters ?? {})?.map((parameter) => parameter.name);
    const kept = Object.entries(spec.config?.arguments ?? {}).filter(([key]) =>
      taken?.includes(key),
    );
    configure(spec, { tool: chosen?.name, arguments: Object.fromEntries(kept), assumptions: [] });
  }

  return (
    <Loaded what="The tools" query={query}>
      {(tools) => (
        <>
          <Section>
            <Select
              label="Tool"
              hint={tool && `${tool.description.replaceAll("`", "")} ${EFFECTS[tool.effect]}.`}
              value={name}
              onChange={({ target }) => choose(tools.find((one) => one.name === target.value))}
            >
              {!tool && (
                <option value={name}>{name ? `${name} (unavailable)` : "Choose a tool…"}</option>
              )}
              {Object.entries(EFFECTS).map(([effect, label]) => (
                <optgroup key={effect} label={label}>
                  {tools
                    .filter((one) => one.effect === effect)
                    .map((one) => (
                      <option key={one.name} value={one.name}>
                        {one.title}
                      </option>
                    ))}
                </optgroup>
              ))}
            </Select>
            {tools.length === 0 && <Notice>Tools are switched off on this Cortex.</Notice>}
            {tool?.missing && <ToolSetupNotice need={tool.missing} />}
          </Section>
          {name && <ArgumentSettings key={name} spec={spec} tool={tool} />}
        </>
      )}
    </Loaded>
  );
}

function ArgumentSettings({ spec, tool }: { spec: NodeOf<"tool">; tool?: Tool }) {
  const [view, setView] = useState<(typeof VIEWS)[number]>("Fields");
  const given = spec.config?.arguments ?? {};
  const parameters = tool && parametersOf(tool.parameters);
  const strays = Object.keys(given).filter((key) => !parameters?.some(({ name }) => name === key));
  const literal = spec.config?.literal ?? [];

  /** An edit clears the assistant's assumptions, and the `literal` mark of what it changed. */
  function save(next: Arguments) {
    const same = (key: string) => JSON.stringify(next[key]) === JSON.stringify(given[key]);
    configure(spec, { arguments: next, literal: literal.filter(same), assumptions: [] });
  }

  function change(name: string, value: unknown) {
    const entries = Object.entries({ ...given, [name]: value });
    save(Object.fromEntries(entries.filter(([, one]) => one !== undefined && one !== "")));
  }

  return (
    <Section title="Arguments">
      {parameters && (
        <Segmented label="Arguments view" options={VIEWS} value={view} onChange={setView} />
      )}
      {parameters && view === "Fields" ? (
        <>
          <ArgumentFields
            parameters={parameters}
            value={given}
            template={Template}
            onChange={change}
          />
          {strays.length > 0 && <Notice>Also given, under JSON: {strays.join(", ")}.</Notice>}
        </>
      ) : (
        <JsonField
          whole
          label="All arguments"
          template={Template}
          value={given}
          onChange={(all) => save(all as Arguments)}
        />
      )}
      <p className="text-sm text-muted">
        {parameters?.length === 0 ? (
          "This tool takes none."
        ) : (
          <>
            In any text, <code>{"{{"}</code> quotes the input, the subject, an earlier node or one
            of their fields. A variable that is a whole value keeps its type.
          </>
        )}
        {literal.length > 0 && ` Taken as written until you edit them: ${literal.join(", ")}.`}
      </p>
    </Section>
  );
}
