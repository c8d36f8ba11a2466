// @vitest-environment jsdom
import { render, screen } from "@testing-library/react";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

test("a text that nests without end stays plain, beside one that is formatted", async () => {
  const stuck = `${"- ".repeat(2_000)}a`;
  await import("./MarkdownBody");
  render(
    <>
      <Markdown text={stuck} />
      <Markdown text="- a" />
    </>,
  );

  expect(await screen.findAllByRole("listitem")).toHaveLength(1);
  expect(screen.getByText(stuck)).toBeDefined();
});
