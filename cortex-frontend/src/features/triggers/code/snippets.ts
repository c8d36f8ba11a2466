import { curlPost, pythonString, shellCommand, shellWord } from "./escapes";

interface Call {
  server: string;
  canvasId: string;
  input?: string;
  subject?: string;
}

const MCP_BRIDGE = "mcp-remote@0.18.3";

/** A longer sample would bury the code, and a shell limits a word's length. */
export const LONGEST_SAMPLE = 2_000;

export function sampleCall(
  server: string,
  canvasId: string,
  { input, subject }: { input?: string; subject?: string | null } = {},
): Call {
  return {
    server,
    canvasId,
    input: input && input.length > LONGEST_SAMPLE ? undefined : input || "Your input",
    subject: subject?.trim() || undefined,
  };
}

const fieldsOf = ({ canvasId, input, subject }: Call) => ({ canvas_id: canvasId, input, subject });

export function curl(call: Call): string {
  const runs = `${call.server}/api/execution/`;
  const start = curlPost(`${runs}start`, "$CORTEX_API_KEY", fieldsOf(call));
  const result = shellCommand(
    `curl -sS --fail-with-body ${shellWord(runs)}"$run?wait=true"`,
    '-H "Authorization: Bearer $CORTEX_API_KEY"',
  );
  return [
    `started=$(${start}) || echo "$started"`,
    `run=$(echo "$started" | cut -d '"' -f 4)`,
    "",
    result,
  ].join("\n");
}

export function python({ server, canvasId, input, subject }: Call): string {
  const given = [
    pythonString(canvasId),
    input && pythonString(input),
    subject && `subject=${pythonString(subject)}`,
  ];
  return [
    "from cortex_sdk import Cortex",
    "",
    `with Cortex(${pythonString(server)}) as cortex:`,
    "    run = cortex.run(",
    ...given.filter(Boolean).map((argument) => `        ${argument},`),
    "    )",
    "print(run.output or run.error or run.status)",
  ].join("\n");
}

export const openai = ({ server, canvasId, input = "Your input", subject }: Call) =>
  [
    "import os",
    "from openai import OpenAI",
    "",
    "client = OpenAI(",
    `    base_url=${pythonString(`${server}/v1`)},`,
    '    api_key=os.environ["CORTEX_API_KEY"],',
    ")",
    "answer = client.chat.completions.create(",
    `    model=${pythonString(canvasId)},`,
    `    messages=[{"role": "user", "content": ${pythonString(input)}}],`,
    ...(subject ? [`    user=${pythonString(subject)},`] : []),
    ")",
    "print(answer.choices[0].message.content)",
  ].join("\n");

export const mem0 = ({ server }: Call, poolId: string) =>
  [
    "import os",
    "from mem0 import MemoryClient",
    "",
    "client = MemoryClient(",
    `    host=${pythonString(`${server}/mem0/${poolId}`)},`,
    '    api_key=os.environ["CORTEX_API_KEY"],',
    ")",
    'client.add("Prefers email to calls.", user_id="sample", infer=False)',
    'print(client.search("email", filters={"user_id": "sample"}))',
  ].join("\n");

export const commandLine = ({ server, canvasId, input, subject }: Call) =>
  shellCommand(
    `CORTEX_URL=${shellWord(server)} cortex run ${canvasId}`,
    // A dash alone would mean standard input. Left out, the trigger's input is used.
    input !== "-" && input && `--input ${shellWord(input)}`,
    subject && `--subject ${shellWord(subject)}`,
  );

export function mcpConfig({ server }: Call, key = "YOUR_KEY"): string {
  const cortex = {
    type: "http",
    url: `${server}/mcp`,
    headers: { Authorization: `Bearer ${key}` },
  };
  return JSON.stringify({ mcpServers: { cortex } }, null, 2);
}

/** Claude Desktop's file takes only local commands, so a bridge carries its calls. */
export function mcpBridgeConfig({ server }: Call, key = "YOUR_KEY"): string {
  const plain = server.startsWith("http:") ? ["--allow-http"] : [];
  const cortex = {
    command: "npx",
    // On Windows, Claude Desktop splits an argument at its spaces.
    args: ["-y", MCP_BRIDGE, `${server}/mcp`, "--header", "Authorization:${AUTH}", ...plain],
    env: { AUTH: `Bearer ${key}` },
  };
  return JSON.stringify({ mcpServers: { cortex } }, null, 2);
}

export const mcpCall = (call: Call) =>
  JSON.stringify({ name: "run_canvas", arguments: fieldsOf(call) }, null, 2);
