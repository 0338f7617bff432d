// Downloads. A cell is guarded as in the run's own CSV files, so that a spreadsheet runs nothing.

const FORMULA = /^(\s*[=+\-@]|[\t\r])/;
const HARMLESS = /^(-+|[+-] ?[$\u20ac\u00a3(]?\d[\d .,()%-]*)$/;
const LONGEST_CELL = 32_000;

function cell(value) {
  const whole = String(value ?? "");
  const text = whole.length > LONGEST_CELL ? `${whole.slice(0, LONGEST_CELL)}\u2026` : whole;
  const inert = FORMULA.test(text) && !HARMLESS.test(text) ? `'${text}` : text;
  return /[",;\r\n\t]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export const asCsv = (rows) => `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
