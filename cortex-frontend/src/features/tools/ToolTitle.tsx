import { useTool } from "./queries";

/** Its name stands in for a tool that has left the registry. */
export function ToolTitle({ name }: { name: string }) {
  return useTool(name)?.title ?? name;
}
