/** A CSV text, as the rows that begin in each of its sections. */

const DELIMITERS = [",", ";", "\t", "|"];
const SAMPLE_CHARACTERS = 5_000;

function* rowsOf(text: string, delimiter: string) {
  const cell = new RegExp(
    `(?:"([^"]*(?:""[^"]*)*)"|([^${delimiter}\\n]*))([${delimiter}]|\\n|$)`,
    "y",
  );
  while (cell.lastIndex < text.length) {
    const row = { start: cell.lastIndex, cells: [] as string[] };
    for (let ending: string | undefined = delimiter; ending === delimiter;) {
      const [, quoted, plain = "", after] = cell.exec(text) ?? [];
      row.cells.push(quoted?.replaceAll('""', '"') ?? plain);
      ending = after;
    }
    if (row.cells.some(Boolean)) yield row;
  }
}

/** The one that splits most rows into the same number of cells. */
function delimiterOf(sample: string): string {
  const fits = DELIMITERS.map((delimiter) => {
    const widths = [...rowsOf(sample, delimiter)].map(({ cells }) => cells.length);
    const alike = (width: number) => widths.filter((other) => other === width).length;
    return Math.max(0, ...[...new Set(widths)].filter((width) => width > 1).map(alike));
  });
  return DELIMITERS[fits.indexOf(Math.max(...fits))] ?? ",";
}

export function tableOf(sections: string[]) {
  const text = sections.join("");
  const [header, ...rows] = rowsOf(text, delimiterOf(text.slice(0, SAMPLE_CHARACTERS)));
  let [end, next] = [0, 0];
  return {
    header: header?.cells ?? [],
    sections: sections.map((section) => {
      const first = next;
      end += section.length;
      while ((rows[next]?.start ?? end) < end) next++;
      return rows.slice(first, next).map(({ cells }) => cells);
    }),
  };
}
