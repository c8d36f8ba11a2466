import { clsx } from "clsx";
import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import type { Sentence } from "@/shared/api/types";
import { useAddress } from "@/shared/navigation/address";

const CHARS_AT_FIRST = 700;
const HIGHLIGHT = "rounded-xs box-decoration-clone bg-memory/18 py-px text-text";

interface SentencesProps {
  sentences: Sentence[];
  /** Highlight the sentences that state this fact. */
  quoting?: string;
  /** Each sentence leads to its facts, on a page that can show them. */
  linked?: boolean;
}

/** A message's words, exactly as they are kept. */
export function Sentences({ sentences, quoting, linked }: SentencesProps) {
  const [whole, setWhole] = useState(false);
  // A quote is never cut, since what is highlighted may be at its end.
  const opening = quoting ? sentences : openingOf(sentences);

  return (
    <div>
      <p dir="auto" className="whitespace-pre-wrap">
        {(whole ? sentences : opening).map((sentence, index) => (
          <Words key={index} sentence={sentence} quoting={quoting} linked={linked} />
        ))}
      </p>
      {opening.length < sentences.length && (
        <button
          aria-expanded={whole}
          className="text-link mt-1 text-sm text-muted"
          onClick={() => setWhole(!whole)}
        >
          {whole ? "Show less" : "Show the whole message"}
        </button>
      )}
    </div>
  );
}

function openingOf(sentences: Sentence[]): Sentence[] {
  let length = 0;
  const last = sentences.findIndex(({ text }) => (length += text.length) > CHARS_AT_FIRST);
  return last < 0 ? sentences : sentences.slice(0, last + 1);
}

function Words({
  sentence: { text, fact_ids: facts, outdated },
  quoting,
  linked,
}: Omit<SentencesProps, "sentences"> & { sentence: Sentence }) {
  const words = text.trimEnd();
  const [first, ...further] = linked ? facts : [];
  let shown: ReactNode = outdated ? <s className="decoration-muted">{words}</s> : words;
  if (quoting && facts.includes(quoting)) {
    shown = <mark className={clsx(HIGHLIGHT, outdated && "bg-edge/30!")}>{shown}</mark>;
  }

  return (
    <>
      {first ? (
        <FactLink id={first} className="underline decoration-memory underline-offset-3">
          {shown}
        </FactLink>
      ) : (
        shown
      )}
      {further.map((id, index) => (
        <FactLink key={id} id={id} className="ml-1 px-1 text-xs whitespace-nowrap underline">
          fact {index + 2}
        </FactLink>
      ))}
      {outdated && (
        <span
          title="Its fact was corrected, so agents no longer recall this sentence"
          className="ml-1 text-xs whitespace-nowrap text-muted select-none"
        >
          (outdated)
        </span>
      )}
      {text.slice(words.length)}
    </>
  );
}

function FactLink(props: { id: string; className: string; children: ReactNode }) {
  const { params, hrefWith } = useAddress();
  return (
    <Link
      href={hrefWith({ memory: props.id })}
      title="Open the fact that this states"
      className={clsx(
        "rounded-xs hover:bg-memory/10",
        params.memory === props.id && HIGHLIGHT,
        props.className,
      )}
    >
      {props.children}
    </Link>
  );
}
