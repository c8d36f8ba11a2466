const MAX_STEM = 40;
const MAX_NAME = 190;

/** Random, so that two tabs don't make the same one, and short, since prompts name nodes by it. */
export function freshId(like: string): string {
  const stem = like.replace(/-\d[a-z\d]{4}$/, "").slice(0, MAX_STEM);
  const pick = (choices: number) => Math.floor(Math.random() * choices).toString(36);
  // The suffix starts with a digit so that it can be recognised and replaced in a later copy.
  return `${stem}-${pick(10)}${pick(36 ** 4).padStart(4, "0")}`;
}

/** "Triage", or else "Triage 2", "Triage 3" and so on. */
export function freshName(wanted: string, taken: Set<string>): string {
  const stem = wanted.replace(/ \d+$/, "").slice(0, MAX_NAME);
  let name = wanted;
  for (let number = 2; taken.has(name); number += 1) name = `${stem} ${number}`;
  return name;
}
