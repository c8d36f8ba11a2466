import { Plus, X } from "lucide-react";
import { useState } from "react";
import { Button, IconButton } from "@/shared/ui/Button";
import { TextField } from "@/shared/ui/Fields";
import { FormDialog } from "@/shared/ui/Form";
import { addServer } from "./mcp";

const MOST_HEADERS = 20;

type Header = [name: string, value: string];

export function McpDialog({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const [url, setUrl] = useState("");
  const [headers, setHeaders] = useState<Header[]>([]);
  const misnamed = !/^([a-z\d][\w-]*)?$/i.test(name);
  const setHeader = (at: number, header: Header) =>
    setHeaders(headers.map((kept, index) => (index === at ? header : kept)));

  async function submit() {
    if (new Set(headers.map(([header]) => header.toLowerCase())).size < headers.length)
      throw new Error("Two headers have the same name. Remove one.");
    await addServer({ name, url: url.trim(), headers: Object.fromEntries(headers) });
  }

  return (
    <FormDialog
      title="Add an MCP server"
      description="Everyone on this installation can then use its tools, with the headers given here."
      action="Connect"
      incomplete={misnamed}
      submit={submit}
      onClose={onClose}
    >
      <TextField
        label="Name"
        required
        placeholder="crm"
        maxLength={30}
        hint={`Its tools will be called ${name || "crm"}__tool.`}
        error={
          misnamed ? "Use only a to z, digits, - and _, and begin with neither sign." : undefined
        }
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
      <TextField
        label="Address"
        type="url"
        required
        placeholder="https://crm.example.com/mcp"
        hint="A server that is a local command goes in the operator’s CORTEX_MCP_FILE instead."
        value={url}
        onChange={({ target }) => setUrl(target.value)}
      />
      {headers.map(([header, value], at) => (
        <div key={at} className="grid grid-cols-[1fr_1fr_auto] items-end gap-2">
          <TextField
            label={`Header ${at + 1}`}
            required
            autoFocus
            autoComplete="off"
            value={header}
            onChange={({ target }) => setHeader(at, [target.value.trim(), value])}
          />
          <TextField
            label={`Value ${at + 1}`}
            type="password"
            required
            autoComplete="new-password"
            value={value}
            onChange={({ target }) => setHeader(at, [header, target.value])}
          />
          <IconButton
            label={`Remove header ${at + 1}`}
            onClick={() => setHeaders(headers.filter((_, index) => index !== at))}
          >
            <X />
          </IconButton>
        </div>
      ))}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button
          disabled={headers.length === MOST_HEADERS}
          onClick={() => setHeaders([...headers, [headers[0] ? "" : "Authorization", ""]])}
        >
          <Plus /> Add header
        </Button>
        <p className="text-sm text-muted">Stored encrypted, and never shown again.</p>
      </div>
    </FormDialog>
  );
}
