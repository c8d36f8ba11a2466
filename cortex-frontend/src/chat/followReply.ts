import type { ReplyEvent, VisitorTurn } from "@/shared/api/types";
import { replyEvents, statusOf } from "./requests";

const FIRST_RETRY_MS = 1_000;
const LONGEST_RETRY_MS = 15_000;
const FINAL_STATUSES = [401, 403, 404];

export type ShownTurn = VisitorTurn & { reconnecting?: boolean };

export const isUnderWay = ({ status }: VisitorTurn) => status === "working" || status === "waiting";

function applyEvent(turn: VisitorTurn, event: ReplyEvent): VisitorTurn {
  switch (event.type) {
    case "text":
      return { ...turn, reply: turn.reply + event.text };
    case "restart":
      return { ...turn, reply: "" };
    case "waiting":
    case "working":
      return { ...turn, status: event.type };
    case "turn":
      return event.turn ?? turn;
  }
}

/** Shows a turn as its reply is written, across dropped connections. Throws if access ends. */
export async function followReply(
  token: string,
  asked: VisitorTurn,
  signal: AbortSignal,
  show: (turn: ShownTurn) => void,
) {
  let shown = asked;
  for (let delay = FIRST_RETRY_MS; ; delay = Math.min(2 * delay, LONGEST_RETRY_MS)) {
    try {
      let turn = { ...asked, reply: "" };
      for await (const event of replyEvents(token, asked.id, signal))
        show((shown = turn = applyEvent(turn, event)));
    } catch (error) {
      if (FINAL_STATUSES.includes(statusOf(error))) throw error;
    }
    if (signal.aborted || !isUnderWay(shown)) return;
    show({ ...shown, reconnecting: true });
    await new Promise((resolve) => setTimeout(resolve, delay));
  }
}
