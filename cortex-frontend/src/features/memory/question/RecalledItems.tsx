import { Database, FileText, MessageSquare, TriangleAlert } from "lucide-react";
import { Link } from "wouter";
import type { RecalledItem } from "@/shared/api/types";
import { formatDate } from "@/shared/format/format";
import { useAddress } from "@/shared/navigation/address";
import { PassageText } from "@/shared/ui/PassageText";
import { Tag } from "@/shared/ui/Tag";
import { Caveats } from "../facts/Caveats";
import { PassageLink } from "../passages/PassageLink";

const KINDS = {
  fact: { word: "Fact", icon: Database },
  message: { word: "Message", icon: MessageSquare },
  passage: { word: "Passage", icon: FileText },
};

const REASONS: Record<RecalledItem["why"][number], string> = {
  meaning: "close in meaning",
  keywords: "shares words with the question",
  neighbours: "said next to a message that matches",
  speaker: "the question names its speaker",
  dispute: "it contradicts a fact that matches",
  awaited: "written by an agent that this one waits for",
  background: "a lasting fact about the subject, given when there is room",
};

export function RecalledItems({ items, poolId }: { items: RecalledItem[]; poolId: string }) {
  return (
    <ol
      aria-label="What an agent would be given"
      className="divide-y rounded-xl border bg-card shadow-card"
    >
      {items.map((item, index) => (
        <li key={`${item.id}:${index}`} className="flex gap-3 px-4 py-3">
          <span aria-hidden className="min-w-3 text-muted tabular-nums">
            {index + 1}
          </span>
          <Item item={item} poolId={poolId} />
        </li>
      ))}
    </ol>
  );
}

function Item({ item, poolId }: { item: RecalledItem; poolId: string }) {
  const { hrefWith } = useAddress();
  const { word, icon } = KINDS[item.kind];
  const passage = item.document && { ...item, document: item.document, pool_id: poolId };
  return (
    <div className="grid min-w-0 flex-1 grid-cols-1 gap-1">
      {passage ? (
        <>
          <PassageLink passage={passage} />
          <PassageText passage={passage} />
        </>
      ) : (
        <p dir="auto" className="whitespace-pre-wrap">
          {item.kind === "fact" ? (
            <Link href={hrefWith({ memory: item.id })} className="rounded-xs hover:underline">
              {item.text}
            </Link>
          ) : (
            item.text.trimEnd()
          )}
        </p>
      )}
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-xs text-muted">
        <Tag icon={icon}>{word}</Tag>
        <span className="tabular-nums">
          {item.speaker && (
            <>
              <bdi>{item.speaker}</bdi> ·{" "}
            </>
          )}
          {formatDate(item.at)} · Score {item.score.toFixed(2)}
        </span>
        <Caveats memory={item} />
        {item.disputed && (
          <span className="inline-flex items-center gap-1 font-medium text-error">
            <TriangleAlert className="size-3" /> Disputed
          </span>
        )}
      </div>
      {item.why.length > 0 && (
        <p className="text-xs text-muted">
          <span className="font-medium text-text">Why:</span>{" "}
          {item.why.map((reason) => REASONS[reason]).join("; ")}
        </p>
      )}
    </div>
  );
}
