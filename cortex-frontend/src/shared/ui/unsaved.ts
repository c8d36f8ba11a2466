/** Text that has been typed into a form and not sent yet. */
import type { FocusEvent } from "react";

type TextField = HTMLInputElement | HTMLTextAreaElement;

const TEXT_FIELDS = "textarea, input:not([type=checkbox], [type=radio], [type=file], [readonly])";

/** What each watched field held before it was typed in, or when it was last sent. */
const savedText = new WeakMap<TextField, string>();

const fieldsIn = (part: ParentNode) => [...part.querySelectorAll<TextField>(TEXT_FIELDS)];

/** A form's `onFocus`, which has its fields watched. */
export function watchField({ target }: FocusEvent<Element>) {
  const field = target as TextField;
  if (field.matches(TEXT_FIELDS) && !savedText.has(field)) savedText.set(field, field.value);
}

export const holdsUnsaved = (part: ParentNode) =>
  fieldsIn(part).some(
    (field) => field.value.trim() && field.value !== (savedText.get(field) ?? field.value),
  );

/** Whether a part of the page may close. Asks first if it holds unsaved text. */
export const mayDiscard = (part: ParentNode) =>
  !holdsUnsaved(part) || confirm("What you typed isn’t saved. Discard it?");

/** A form's text counts as saved from when it is sent, since sending may lead to another page. */
export async function sendForm<Result>(form: HTMLFormElement, send: () => Promise<Result>) {
  const before = fieldsIn(form).flatMap((field) => {
    const text = savedText.get(field);
    return text === undefined ? [] : { field, text };
  });
  for (const { field } of before) savedText.set(field, field.value);
  try {
    return await send();
  } catch (error) {
    for (const { field, text } of before) savedText.set(field, text);
    throw error;
  }
}
