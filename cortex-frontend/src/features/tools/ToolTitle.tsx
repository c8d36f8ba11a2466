import { useTool } from "./queries";

/** A tool's title, or its name if the tool no longer exists. */
export function ToolTitle({ name }: { name: string }) {
  return useTool(name)?.title ?? name;
}
