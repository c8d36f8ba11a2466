// Control characters, which a terminal would act on when they are pasted.
const UNPASTEABLE = /[^\P{Cc}\n\u0080-\u009f]/u;

/** One word of bash or zsh that stands for exactly this text. */
export function shellWord(text: string): string {
  if (/^[\w@%+:,./-]+$/.test(text)) return text;
  if (!UNPASTEABLE.test(text)) return `'${text.replaceAll("'", "'\\''")}'`;
  const spelled = (sign: string) => `\\x${sign.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `$'${text.replace(new RegExp(`['\\\\!]|${UNPASTEABLE.source}`, "gu"), spelled)}'`;
}

/** Each escape that JSON.stringify writes means the same in Python. */
export const pythonString = (text: string) => JSON.stringify(text);

/** A command with each of its parts on a line of its own. */
export const shellCommand = (...parts: (string | false | undefined)[]) =>
  parts.filter(Boolean).join(" \\\n  ");

export const curlPost = (url: string, authorization: string, body: unknown) =>
  shellCommand(
    `curl -sS --fail-with-body ${shellWord(url)}`,
    `-H "Authorization: Bearer ${authorization}"`,
    "-H 'Content-Type: application/json'",
    `-d ${shellWord(JSON.stringify(body))}`,
  );
