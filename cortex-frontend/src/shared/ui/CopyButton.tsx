import { Check, Copy } from "lucide-react";
import { useEffect, useState } from "react";
import { Button } from "./Button";
import { toast } from "./toasts";

const CONFIRMATION_MS = 1_500;

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    if (!copied) return;
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // There is no clipboard over plain HTTP, except on localhost.
      toast({
        tone: "error",
        title: "The browser refused to copy",
        detail: "Select the text and copy it.",
      });
    }
  }

  return (
    <Button variant="quiet" onClick={copy} className="h-7 text-sm">
      {copied ? <Check className="size-3.5" /> : <Copy className="size-3.5" />}
      {copied ? "Copied" : "Copy"}
    </Button>
  );
}
