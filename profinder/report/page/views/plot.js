// Totals with their intervals, as a picture that can be saved.

import { download } from "../files.js";
import { useRef } from "../vendor/hooks.js";
import { html } from "./parts.js";

const [WIDTH, LEFT, RIGHT, TOP, STEP, BOTTOM] = [720, 210, 30, 44, 24, 56];
const [INK, GREY, BLUE, LONGEST] = ["#1b2230", "#667085", "#1a4fba", 28];
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const cut = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}\u2026` : text);

function ticks(low, high) {
  const least = (high - low || 1) / 5;
  const step = [1, 2, 5, 10]
    .map((lead) => lead * 10 ** Math.floor(Math.log10(least)))
    .find((size) => size >= least);
  const [first, last] = [Math.floor(low / step), Math.max(Math.ceil(high / step), 1)];
  return Array.from({ length: last - first + 1 }, (_, at) => (first + at) * step);
}

/** `items` are { name, estimate, low, high, sum_of_cells }. It has its own colours, so that the file looks the same. */
export function Plot({ title, items }) {
  const picture = useRef();
  const ends = items.flatMap((item) => [item.low ?? 0, item.high ?? 0, item.sum_of_cells]);
  const axis = ticks(Math.min(0, ...ends), Math.max(0, ...ends));
  const x = (value) => LEFT + ((value - axis[0]) / (axis.at(-1) - axis[0])) * (WIDTH - LEFT - RIGHT);
  const floor = TOP + STEP * items.length;
  const row = ({ name, estimate, low, high, sum_of_cells: raw }, at) => {
    const y = TOP + STEP * (at + 0.5);
    return html`<text x=${LEFT - 10} y=${y + 4} text-anchor="end">${cut(name, LONGEST)}</text>
      ${estimate !== null && html`<line x1=${x(low)} x2=${x(high)} y1=${y} y2=${y} stroke=${BLUE} stroke-width="3" /><circle cx=${x(estimate)} cy=${y} r="5" fill=${BLUE} />`}
      <circle cx=${x(raw)} cy=${y} r="7" fill="none" stroke=${GREY} />`;
  };
  const save = () =>
    download(
      `${title.replace(/[^\p{L}\p{N}]+/gu, "-")}.svg`,
      new XMLSerializer().serializeToString(picture.current),
    );
  return html`<figure class="plot">
    <svg ref=${picture} viewBox="0 0 ${WIDTH} ${floor + BOTTOM}" width=${WIDTH} role="img" aria-label="${title}. The table below has its numbers." font-family="sans-serif" font-size="13" fill=${INK}>
      <rect width="100%" height="100%" fill="#fff" /><text x="12" y="26" font-size="16" font-weight="bold">${cut(title, 75)}</text>
      ${axis.map((tick) => html`<line x1=${x(tick)} x2=${x(tick)} y1=${TOP} y2=${floor} stroke="#dde1e8" /><text x=${x(tick)} y=${floor + 16} text-anchor="middle" fill=${GREY}>${short.format(tick)}</text>`)}
      ${items.map(row)}
      <text x=${LEFT} y=${floor + 42}><tspan fill=${BLUE}>\u25cf</tspan> estimate and 95% interval \u2003 <tspan fill=${GREY}>\u25cb</tspan> raw sum of the cells</text>
    </svg>
    <button onClick=${save}>Save the plot</button>
  </figure>`;
}
