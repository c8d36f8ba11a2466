import { expect, test } from "vitest";
import { shellWord } from "./escapes";
import { commandLine, curl, LONGEST_SAMPLE, mcpCall, python, sampleCall } from "./snippets";

test.each([
  ["http://cortex.test:8001/api", "http://cortex.test:8001/api"],
  ["", "''"],
  ["~", "'~'"],
  ["=ls", "'=ls'"],
  ["it's $5 `now`\n\\", "'it'\\''s $5 `now`\n\\'"],
  ["a\tb\r\n'\\é", "$'a\\x09b\\x0d\n\\x27\\x5cé'"],
])("%j is one word of a shell", (text, word) => expect(shellWord(text)).toBe(word));

test("a long sample is left to the trigger", () => {
  const call = sampleCall("http://cortex.test", "id", { input: "z".repeat(LONGEST_SAMPLE + 1) });
  for (const write of [curl, python, commandLine, mcpCall])
    expect(write(call)).not.toMatch(/zz|input|subject|undefined/);
});

test("a dash is not taken for standard input", () => {
  expect(commandLine(sampleCall("http://cortex.test", "id", { input: "-", subject: " " }))).toBe(
    "CORTEX_URL=http://cortex.test cortex run id",
  );
});
