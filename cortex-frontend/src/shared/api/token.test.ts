import { expect, test } from "vitest";
import { hasExpired } from "./token";

const token = (claims: object) => `header.${btoa(JSON.stringify(claims))}.signature`;
const now = Date.now() / 1000;

test("a token is good until its exp", () => {
  expect(hasExpired(token({ exp: now + 60 }))).toBe(false);
  expect(hasExpired(token({ exp: now - 1 }))).toBe(true);
});

test.each(["", "not a token", token({})])(
  "an unreadable or endless token is expired: %j",
  (text) => {
    expect(hasExpired(text)).toBe(true);
  },
);
