import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useShallow } from "zustand/shallow";
import {
  drawnPools,
  firstOfKind,
  useCanvas,
  useViewOnly,
} from "@/features/drawing/store/canvasStore";
import { usePool } from "@/features/memory/pools/queries";
import { api, unwrap } from "@/shared/api/client";
import { API_BASE_URL } from "@/shared/api/origins";
import { ACCOUNT_PATH } from "@/shared/navigation/paths";
import { Button } from "@/shared/ui/Button";
import { Copyable } from "@/shared/ui/Copyable";
import { Dialog } from "@/shared/ui/Dialog";
import { focusAround } from "@/shared/ui/focus";
import { Notice } from "@/shared/ui/Notice";
import { Segmented } from "@/shared/ui/Segmented";
import { shellWord } from "./escapes";
import { Snippet } from "./Snippet";
import {
  commandLine,
  curl,
  mcpBridgeConfig,
  mcpCall,
  mcpConfig,
  mem0,
  openai,
  python,
  sampleCall,
} from "./snippets";

const HINTS = {
  curl: "The key goes in CORTEX_API_KEY. The second request waits up to 55 seconds for the output.",
  Python: "cortex_sdk comes with Cortex, and reads the key from CORTEX_API_KEY.",
  "Command line": "The key goes in CORTEX_API_KEY. Add --json for the whole result.",
  OpenAI:
    "Unlike the others, this runs the published revision if there is one. “user” is the subject; without it, what is learned is kept apart.",
  Mem0: "Mem0’s own clients use the pool with only the host changed. “user_id” is the subject. Without “infer=False”, facts are learned in the background.",
  MCP: "Your agent can also search and add memories. A canvas’s own pool has the canvas’s id.",
};
const WAYS = Object.keys(HINTS) as (keyof typeof HINTS)[];
const SCRIPTS = { curl, Python: python, "Command line": commandLine, OpenAI: openai };

// The API's address may be given as a path on this origin.
const SERVER = new URL(API_BASE_URL, location.origin).href.replace(/\/$/, "");

export default function CodeDialog({ onClose }: { onClose: () => void }) {
  const id = useCanvas((canvas) => canvas.id);
  const sample = useCanvas((canvas) => firstOfKind(canvas, "trigger")?.config);
  const poolIds = useCanvas(useShallow(drawnPools));
  const viewOnly = useViewOnly();
  const [way, setWay] = useState<(typeof WAYS)[number]>("curl");
  const [key, setKey] = useState<string>();
  const call = sampleCall(SERVER, id, sample);

  return (
    <Dialog
      title="Use from code"
      description="These run the canvas as it is saved now, with your access."
      onClose={onClose}
    >
      <div className="grid grid-cols-1 gap-3">
        {viewOnly && <Notice>You can only view this canvas, so your key can’t run it.</Notice>}
        <div tabIndex={-1} className="grid grid-cols-1 gap-3 outline-none">
          <Key made={key} onMade={setKey} />
        </div>
        <Segmented label="Way to call" options={WAYS} value={way} onChange={setWay} asWritten />
        {way === "MCP" ? (
          <>
            <Snippet label="Client configuration" code={mcpConfig(call, key)} />
            <Snippet label="For Claude Desktop, with Node" code={mcpBridgeConfig(call, key)} />
            <Snippet label="Tool call" code={mcpCall(call)} />
          </>
        ) : way === "Mem0" ? (
          (poolIds.length > 0 ? poolIds : [id]).map((poolId) => (
            <PoolSnippet key={poolId} poolId={poolId} code={mem0(call, poolId)} />
          ))
        ) : (
          <Snippet
            label={way === "Python" || way === "OpenAI" ? "Python" : "Bash or zsh"}
            code={SCRIPTS[way](call)}
          />
        )}
        <p className="text-sm text-muted">
          {HINTS[way]}
          {call.input === undefined &&
            way !== "OpenAI" &&
            way !== "Mem0" &&
            " The trigger’s input is long, so it is left out here. A run given none uses it."}
        </p>
      </div>
    </Dialog>
  );
}

function PoolSnippet({ poolId, code }: { poolId: string; code: string }) {
  const pool = usePool(poolId);
  return <Snippet label={pool ? `Python, for the pool “${pool.name}”` : "Python"} code={code} />;
}

function Key({ made, onMade }: { made?: string; onMade: (key: string) => void }) {
  const name = useCanvas((canvas) => [...canvas.name].slice(0, 100).join(""));
  const making = useMutation({
    mutationFn: () => unwrap(api.POST("/api/keys", { body: { name: `For ${name}` } })),
    onSuccess({ key }) {
      focusAround(document.activeElement);
      onMade(key);
    },
    gcTime: 0,
  });
  const account = (
    <Link href={ACCOUNT_PATH} className="text-link">
      your account
    </Link>
  );

  if (made) {
    return (
      <Notice tone="success">
        Copy this now, for your shell. It won’t be shown again. Revoke it in {account}.
        <Copyable label="New API key" text={`export CORTEX_API_KEY=${shellWord(made)}`} />
      </Notice>
    );
  }
  return (
    <>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border px-3 py-2">
        <p className="flex-1 basis-56 text-muted">
          Each needs an API key. Use one from {account}, or create one here.
        </p>
        <Button busy={making.isPending} onClick={() => making.mutate()}>
          <KeyRound /> Create a key
        </Button>
      </div>
      {making.error && <Notice tone="error">{making.error.message}</Notice>}
    </>
  );
}
