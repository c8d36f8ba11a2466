// @vitest-environment jsdom
import { beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "@/shared/api/client";
import type { Attachment } from "@/shared/api/types";
import { uploadFile } from "./attachments";
import { dismissUploads, isUnderWay, upload, useUploads } from "./uploads";

vi.mock(import("./attachments"), () => ({ uploadFile: vi.fn() }));

const files = (...names: string[]) => names.map((name) => new File(["text"], name));
const states = () => useUploads.getState().uploads.map(({ state }) => state);
const onUploaded = vi.fn();
let answers: ((answer: Attachment | Promise<Attachment>) => void)[];

beforeEach(() => {
  dismissUploads(() => true);
  onUploaded.mockClear();
  answers = [];
  vi.mocked(uploadFile).mockImplementation(() => new Promise((answer) => answers.push(answer)));
});

test("files go three at a time, and one that fails is named and holds up no other", async () => {
  upload(files("a", "b", "c", "d"), { key: "here", onUploaded });
  expect(states()).toEqual(["sending", "sending", "sending", "queued"]);

  answers[0]?.(Promise.reject(new ApiError(0, { message: "No answer." })));
  await vi.waitFor(() => expect(answers).toHaveLength(4));
  answers.slice(1).forEach((answer) => answer({} as Attachment));

  await vi.waitFor(() => expect(states()).toEqual(["refused"]));
  expect(onUploaded).toHaveBeenCalledTimes(3);
  expect(useUploads.getState().uploads).toMatchObject([
    { reason: "“a” wasn’t added. No answer.", canRetry: true },
  ]);
});

test("a file that was stopped in mid-upload is not attached", async () => {
  upload(files("unwanted"), { key: "here", onUploaded });
  dismissUploads(isUnderWay);
  upload(files("wanted"), { key: "here", onUploaded });
  answers.forEach((answer, index) => answer({ id: String(index) } as Attachment));

  await vi.waitFor(() => expect(states()).toEqual([]));
  expect(onUploaded.mock.calls).toEqual([[{ id: "1" }]]);
});
