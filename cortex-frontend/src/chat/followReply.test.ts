import { expect, test, vi } from "vitest";
import type { VisitorTurn } from "@/shared/api/types";
import { followReply, type ShownTurn } from "./followReply";
import { replyEvents } from "./requests";

vi.mock("./requests", () => ({ replyEvents: vi.fn(), statusOf: () => 0 }));

const ASKED: VisitorTurn = {
  id: "1",
  text: "Hi",
  files: [],
  reply: "",
  citations: [],
  status: "working",
  at: "",
};
const text = (text: string) => ({ type: "text" as const, text, turn: null });

test("a reply is not doubled by a dropped connection or a restart", async () => {
  vi.useFakeTimers();
  vi.mocked(replyEvents)
    .mockImplementationOnce(async function* () {
      yield text("Hel");
      throw new TypeError("The connection was lost.");
    })
    .mockImplementationOnce(async function* () {
      yield text("Hel");
      yield { type: "restart", text: "", turn: null };
      yield text("Hello");
      yield { type: "turn", text: "", turn: { ...ASKED, reply: "Hello.", status: "done" } };
    });
  const shown: string[] = [];
  const show = ({ reply, reconnecting }: ShownTurn) =>
    shown.push(reconnecting ? `${reply}…` : reply);

  const following = followReply("token", ASKED, new AbortController().signal, show);
  await vi.runAllTimersAsync();
  await following;

  expect(shown).toEqual(["Hel", "Hel…", "Hel", "", "Hello", "Hello."]);
});
