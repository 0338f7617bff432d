// The bars of a histogram. Each has a `label`, and takes the numbers `from` one up to but not including `below`.

export const MONTH = "(month)";
export const AGE = "(age)";
const [MOST, MOST_PERIODS] = [12, 18];

const exact = (number) => Number(number.toPrecision(12));
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 6 });
const spelled = (number) => (Math.abs(number) < 10_000 ? String(number) : short.format(number));
const month = (count) => `${Math.floor(count / 12)}-${String((count % 12) + 1).padStart(2, "0")}`;

const day = (key) => `${month(Math.floor(key))}-${String((key % 1) * 32 + 1).padStart(2, "0")}`;

/** A date as a number of months, in which a day is a 32nd. */
export function dayKey(iso) {
  const [year, months, days] = iso.split("-").map(Number);
  return 12 * year + months - 1 + (days - 1) / 32;
}

export function rangeLabel(unit, from, below) {
  const [word, before] = unit === MONTH ? [day, "before"] : [spelled, "under"];
  if (from === -Infinity) return `${before} ${word(below)}`;
  if (below === Infinity) return `from ${word(from)}`;
  if (unit !== MONTH || from % 1 || below % 1) return `${word(from)} to ${before} ${word(below)}`;
  const isYears = from % 12 === 0 && below % 12 === 0;
  const ends = isYears ? [from / 12, below / 12 - 1] : [month(from), month(below - 1)];
  return [...new Set(ends)].join(" to ");
}

/** Even steps, or steps that multiply where a few large numbers would leave all others in one bar. */
export function bins(numbers, unit) {
  const sorted = Float64Array.from(numbers).sort();
  const [low, high] = [sorted[0], sorted.at(-1)];
  const positive = sorted.filter((number) => number > 0);
  const isWhole = unit !== MONTH && sorted.every(Number.isInteger);
  const isSkewed = unit !== MONTH && high > (isWhole ? 10 : 30) * positive[Math.floor(positive.length / 2)];
  const edges = isSkewed
    ? [...(low > 0 ? [] : [low === 0 && isWhole ? 0 : -Infinity]), ...multiplying(positive[0], high)]
    : even(low, high, unit, sorted);
  return edges.slice(1).map((below, at) => {
    const from = edges[at];
    return {
      from,
      below,
      label: isWhole && below - from === 1 ? spelled(from) : rangeLabel(unit, from, below),
    };
  });
}

function even(low, high, unit, numbers) {
  const least = Math.max(high - low, Math.abs(high) / 1e9) / (unit === MONTH ? MOST_PERIODS : MOST - 1) || 1;
  const power = 10 ** Math.floor(Math.log10(least));
  const steps =
    unit === MONTH ? [1, 3, 12, 24, 60, 120, 600, 12_000] : [1, 2, 5, 10].map((factor) => factor * power);
  const step = Math.max(
    steps.find((size) => size >= least) ?? least,
    numbers.every(Number.isInteger) ? 1 : 0,
  );
  let first = Math.floor(exact(low / step));
  if (exact(first * step) > low) first--;
  const edges = [exact(first * step)];
  while (edges.at(-1) <= high) edges.push(exact((first + edges.length) * step));
  return edges;
}

function multiplying(low, high) {
  const [first, last] = [Math.floor(Math.log10(low)), Math.floor(Math.log10(high)) + 1];
  const stride = Math.ceil((last - first) / MOST);
  const edges = [];
  for (let power = first; power < last + stride; power += stride) {
    for (const lead of last - first <= MOST / 3 ? [1, 2, 5] : [1]) edges.push(Number(`${lead}e${power}`));
  }
  return edges.slice(
    edges.findLastIndex((edge) => edge <= low),
    edges.findIndex((edge) => edge > high) + 1,
  );
}
