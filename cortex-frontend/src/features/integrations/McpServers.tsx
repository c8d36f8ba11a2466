import { useMutation, useQuery } from "@tanstack/react-query";
import { Plus, RefreshCw } from "lucide-react";
import { useState } from "react";
import type { McpServer } from "@/shared/api/types";
import { count, formatMoment } from "@/shared/format/format";
import { Button } from "@/shared/ui/Button";
import { Card } from "@/shared/ui/Card";
import { FormDialog } from "@/shared/ui/Form";
import { Loaded } from "@/shared/ui/Loaded";
import { Notice } from "@/shared/ui/Notice";
import { Switch } from "@/shared/ui/Switch";
import { allServers, markTool, refreshServer, removeServer } from "./mcp";
import { McpDialog } from "./McpDialog";

const FEW_TOOLS = 8;

export function McpServers() {
  const servers = useQuery(allServers);
  const [adding, setAdding] = useState(false);
  return (
    <Card
      title="MCP servers"
      description="Their tools are offered to everyone on this installation, and each call asks first."
      action={
        <Button onClick={() => setAdding(true)}>
          <Plus /> Add server
        </Button>
      }
    >
      <Loaded what="The servers" query={servers}>
        {(all) =>
          all.length === 0 ? (
            <p className="border-t pt-4 text-muted">None yet.</p>
          ) : (
            <>
              <Notice>
                A tool marked read-only runs without asking anyone. Cortex can’t check that it only
                reads, so mark only those that you know change nothing.
              </Notice>
              {all.map((server) => (
                <Server key={server.name} server={server} />
              ))}
            </>
          )
        }
      </Loaded>
      {adding && <McpDialog onClose={() => setAdding(false)} />}
    </Card>
  );
}

function Server({
  server: { name, url, tools, read_only, problem, listed_at },
}: {
  server: McpServer;
}) {
  const [removing, setRemoving] = useState(false);
  const refreshing = useMutation({ mutationFn: () => refreshServer(name) });
  const marking = useMutation({
    mutationFn: ([tool, readOnly]: [string, boolean]) => markTool(name, tool, readOnly),
    scope: { id: `mcp-${name}` }, // One at a time, so that quick clicks undo none before them.
  });
  const trouble = marking.error?.message ?? problem ?? refreshing.error?.message;

  return (
    <article aria-label={name} className="grid grid-cols-1 gap-3 rounded-xl border p-4">
      <div className="flex flex-wrap items-center gap-2">
        <div className="min-w-0 flex-1 basis-56">
          <h3 className="font-semibold">{name}</h3>
          <p className="text-sm text-muted">
            {url ?? "A command, from the operator’s CORTEX_MCP_FILE"}
          </p>
        </div>
        <Button busy={refreshing.isPending} onClick={() => refreshing.mutate()}>
          {!refreshing.isPending && <RefreshCw />} Refresh
        </Button>
        {url && (
          <Button variant="danger" onClick={() => setRemoving(true)}>
            Remove
          </Button>
        )}
      </div>
      {trouble && <Notice tone="error">{trouble}</Notice>}
      <details open={tools.length <= FEW_TOOLS}>
        <summary className="w-fit rounded-xs text-sm text-muted">
          {count(tools.length, "tool")}, {read_only.length} read-only · Checked{" "}
          {formatMoment(listed_at)}
        </summary>
        <ul className="mt-2 -mb-2 divide-y border-t empty:hidden">
          {tools.map((tool) => (
            <li key={tool.name}>
              <div role="group" aria-label={tool.name} className="flex items-center gap-4 py-2">
                <div className="min-w-0 flex-1">
                  <p className="font-mono text-sm">{tool.name}</p>
                  <p title={tool.description} className="line-clamp-2 text-sm text-muted">
                    {tool.description}
                  </p>
                </div>
                <Switch
                  label="Read-only"
                  checked={read_only.includes(tool.name)}
                  onChange={(readOnly) => marking.mutate([tool.name, readOnly])}
                />
              </div>
            </li>
          ))}
        </ul>
      </details>
      {removing && (
        <FormDialog
          destructive
          title={`Remove “${name}”?`}
          description="Canvases that use its tools, whoever owns them, can’t run until it is added again."
          action="Remove server"
          submit={() => removeServer(name)}
          onClose={() => setRemoving(false)}
        />
      )}
    </article>
  );
}
