import { expect, test } from "vitest";
import { standingAlone } from "./markdownSections";
import { tableOf } from "./tableSections";

const HEADER = "| Part | Price |\n|---|---|\n";

test("a table that was cut goes on under its header, and ends where it ends", () => {
  const sections = [`${HEADER}| Oar | 40 |\n`, "| Sail | 90 |\n\n", "a | b\n"];
  expect(standingAlone(sections).slice(1)).toEqual([`${HEADER}| Sail | 90 |\n`, "a | b"]);
});

test("code that was cut stays code, and a footnote stays in view", () => {
  const sections = ["````md\n```\n", "[^1]: # code\n````\n", "[^1]: Before tax.\n"];
  expect(standingAlone(sections).slice(1)).toEqual([
    "````\n[^1]: # code\n````",
    "\\[^1]: Before tax.",
  ]);
});

test("a cell keeps its column, whatever it holds and wherever the text was cut", () => {
  const sections = ['Name;Paid;Owed\nRavi;;1,5\n"No;or ""N""\n', 'Khan";2,5;\n5" oar;3;4'];
  expect(tableOf(sections)).toEqual({
    header: ["Name", "Paid", "Owed"],
    sections: [
      [
        ["Ravi", "", "1,5"],
        ['No;or "N"\nKhan', "2,5", ""],
      ],
      [['5" oar', "3", "4"]],
    ],
  });
});
