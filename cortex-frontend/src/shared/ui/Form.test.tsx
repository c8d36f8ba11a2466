// @vitest-environment jsdom
import { QueryClientProvider } from "@tanstack/react-query";
import { fireEvent, render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { Link } from "wouter";
import { queryClient } from "@/shared/api/queryClient";
import { Button } from "./Button";
import { TextField } from "./Fields";
import { Form } from "./Form";
import { GuardedRouter } from "./GuardedRouter";
import { holdsUnsaved } from "./unsaved";

function typeIntoForm(submit: () => Promise<unknown>) {
  const onClose = vi.fn();
  render(
    <QueryClientProvider client={queryClient}>
      <GuardedRouter>
        <Link href="/elsewhere">Elsewhere</Link>
        <Form action="Start" submit={submit} onClose={onClose}>
          <TextField label="Name" />
        </Form>
      </GuardedRouter>
    </QueryClientProvider>,
  );
  const field = screen.getByLabelText<HTMLInputElement>("Name");
  field.focus();
  fireEvent.change(field, { target: { value: "Typed" } });
  return onClose;
}

test("a double click acts once, unless the button is for repeating", () => {
  const [once, each] = [vi.fn(), vi.fn()];
  render(
    <>
      <Button onClick={once} />
      <Button repeatable onClick={each} />
    </>,
  );

  for (const button of screen.getAllByRole("button"))
    for (const detail of [1, 2]) fireEvent.click(button, { detail });

  expect([once.mock.calls.length, each.mock.calls.length]).toEqual([1, 2]);
});

test("a form that is submitted twice in a moment is sent once, and then counts as saved", async () => {
  const submit = vi.fn(async () => undefined);
  const onClose = typeIntoForm(submit);

  screen.getByText("Start").click();
  screen.getByText("Start").click();

  await vi.waitFor(() => expect(onClose).toHaveBeenCalled());
  expect(submit).toHaveBeenCalledOnce();
  expect(holdsUnsaved(document)).toBe(false);
});

test("a page whose form failed to send is left only when the user agrees", async () => {
  const ask = vi.spyOn(window, "confirm").mockReturnValueOnce(false).mockReturnValueOnce(true);
  typeIntoForm(() => Promise.reject(new Error("Refused")));
  fireEvent.click(screen.getByText("Start"));
  await screen.findByText("Refused");

  fireEvent.click(screen.getByText("Elsewhere"));
  expect(location.pathname).toBe("/");
  fireEvent.click(screen.getByText("Elsewhere"));
  expect(location.pathname).toBe("/elsewhere");
  expect(ask).toHaveBeenCalledTimes(2);
});
