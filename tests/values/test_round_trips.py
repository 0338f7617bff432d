"""Values are made at random, written in the many ways that people write them, and read back."""

import datetime
import math
import random
import textwrap

import pytest

from profinder.text.english.values import find_values, read_value, resolve_date

TODAY = datetime.date(2023, 5, 17)
SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
TENS = "- - twenty thirty forty fifty sixty seventy eighty ninety"
SCALES = {10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
FRAMES = (
    "The report gave {} as the figure.",
    "It was {}.",
    "They said {}, and left.",
    "It came to ({}) in all",
)
UNITS = {
    "ft": ["feet", "ft"], "in": ["inches"], "mi": ["miles"], "km": ["km", "kilometres"], "kg": ["kg", "kilograms"],
    "lb": ["lbs"], "t": ["tonnes", "metric tons"], "gal": ["gallons"], "mph": ["mph", "miles an hour", "miles per hour"],
    "ft²": ["square feet", "sq ft"], "%": ["percent", "per cent", "pct"], "minute": ["minutes"], "V": ["volts"],
    "°C": ["degrees Celsius", "°C"], "USD": ["dollars", "dlrs", "USD"], "EUR": ["euros"],
}  # fmt: skip


@pytest.fixture
def draws():
    return random.Random(0)


def in_words(number, hyphen="-", joint=" and "):
    if number < 20:
        return SMALL.split()[number]
    if number < 100:
        return TENS.split()[number // 10] + (hyphen + in_words(number % 10) if number % 10 else "")
    size = next(size for size in SCALES if size <= number)
    head, rest = divmod(number, size)
    tail = (joint if rest < 100 else " ") + in_words(rest, hyphen, joint) if rest else ""
    return f"{in_words(head, hyphen, joint)} {SCALES[size]}{tail}"


def spellings(number):
    digits = str(number)
    pairs = [digits[max(at - 2, 0) : at] for at in range(len(digits) - 3, 0, -2)]
    grouped = [f"{number:,}".replace(",", mark) for mark in ", \u00a0\u202f\u2009'"]
    return [*grouped, ",".join([*reversed(pairs), digits[-3:]]), in_words(number), in_words(number, " ", " ")]


def read(phrase, draws, frames=FRAMES):
    """The one value in a sentence around the phrase, which may be in capitals or hard-wrapped."""
    text = draws.choice(frames).format(phrase)
    wrapped = "\r\n".join(textwrap.wrap(text, 24, break_on_hyphens=False, break_long_words=False))
    text = draws.choice([text, text.upper(), wrapped])
    values = find_values(text)
    assert len(values) == 1, (text, values)
    assert text[values[0].start : values[0].end].lower().split() == phrase.lower().split(), text
    return values[0]


def test_whole_numbers_with_units(draws):
    for _ in range(150):
        number, unit = draws.randrange(1, 10 ** draws.randint(1, 10)), draws.choice(list(UNITS))
        for spelled in spellings(number):
            value = read(f"{spelled} {draws.choice(UNITS[unit])}", draws)
            assert (value.number, value.unit) == (number, unit), value


def test_counts(draws):
    frames = ["The flood displaced {} people.", "{} residents left."]
    for _ in range(100):
        number = draws.randrange(2, 10 ** draws.randint(1, 7))
        for spelled in [*spellings(number), str(number)]:
            assert read(spelled, draws, frames).number == number, spelled
            assert read_value(spelled).number == number, spelled


def test_decimals_and_signs(draws):
    for _ in range(200):
        number = draws.randrange(1, 10**7) / 100
        english = f"{number:,.2f}"
        spelled = draws.choice([english, f"{number:.2f}", english.translate(str.maketrans(",.", ".,"))])
        sign = draws.choice(["", "+", "-", "\u2212", "\u2013", "minus "])
        assert read(f"{sign}{spelled} kg", draws).number == (number if sign in ("", "+") else -number)


def test_fractions(draws):
    parts = [(1, 2, "½", "a half"), (1, 4, "¼", "a quarter"), (3, 4, "¾", "three quarters"), (2, 3, "⅔", "two-thirds")]  # fmt: skip
    for _ in range(60):
        whole, (top, bottom, sign, name) = draws.randint(1, 99), draws.choice(parts)
        in_digits = [f"{whole}{part}" for part in (f" {top}/{bottom}", f"-{top}/{bottom}", sign, f" {sign}")]
        for spelled in [*in_digits, f"{in_words(whole)} and {name}"]:
            assert read(f"{spelled} inches", draws).number == pytest.approx(whole + top / bottom)


def test_money_with_scales_and_ranges(draws):
    scales = {1e3: ["k", " thousand"], 1e6: ["m", "MM", " million", " mln"], 1e9: ["bn", "B", " billion"]}
    for _ in range(300):
        low, scale = draws.randrange(10, 5000) / 10, draws.choice(list(scales))
        sign, code = draws.choice([("$", "USD"), ("£", "GBP"), ("€", "EUR"), ("C$", "CAD"), ("CHF ", "CHF")])
        word, high = draws.choice(scales[scale]), low + draws.randint(1, 9)
        value = read(f"{sign}{low:g}{word}", draws)
        assert (value.number, value.unit) == (pytest.approx(low * scale), code)
        joint = draws.choice(["-", "\u2013", " to ", f" to {sign}", f"{word} to {sign}", f"{word}-{sign}"])
        value = read(f"{sign}{low:g}{joint}{high:g}{word}", draws)
        assert (value.number, value.unit) == (None, code)
        assert value.bounds == pytest.approx((low * scale, high * scale))


def test_compound_measures_and_durations(draws):
    for _ in range(60):
        whole, part = draws.randint(2, 12), draws.randint(1, 11)
        for form in ("{} feet {} inches", "{} ft {} in", "{}'{}\"", "{}' {}\"", "{}ft {}in"):
            assert read(form.format(whole, part), draws).number == pytest.approx(whole + part / 12)
        for form in ("{} hours and {} minutes", "{} hrs {} min", "{} hours, {} minutes"):
            for spell in (str, in_words):
                value = read(form.format(spell(whole), spell(part * 5)), draws)
                assert (value.number, value.unit) == (whole * 60 + part * 5, "minute")


def test_ages(draws):
    for age in range(1, 100, 3):
        endings = (" years old", "-year-old", " y/o", "YOM", " yr old", " years of age")
        for phrase in [*(f"{age}{ending}" for ending in endings), f"{in_words(age)}-year-old"]:
            value = read(phrase, draws)
            assert (value.kind, value.number) == ("age", age)
        assert read(f"{age} month old", draws).number == pytest.approx(age / 12)


def test_clock_times(draws):
    for _ in range(80):
        time = datetime.time(draws.randrange(24), draws.randrange(60))
        short, half = f"{(time.hour - 1) % 12 + 1}:{time:%M}", "ap"[time.hour // 12]
        twelve_hour = [f"{short} {half}m", f"{short}{half}m", f"{short} {half}.m. EST"]
        for phrase in [*twelve_hour, f"{time:%H:%M}", f"{time:%H%M} hours", f"{time:%H%M} GMT"]:
            assert read(phrase, draws, ["It rang at {} and woke them."]).time == f"{time:%H:%M}"


def test_dates(draws):
    forms = {
        None: ["%B {} %Y", "%B {}, %Y", "{} %B %Y", "%b. {}, %Y", "%A, %B {}, %Y", "%d-%b-%Y", "%d-%b-%y", "%Y-%m-%d", "%Y/%m/%d"],
        "MDY": ["%m/%d/%Y", "%m/{}/%y", "%m-%d-%Y"],
        "DMY": ["%d/%m/%Y", "{}/%m/%y", "%d.%m.%Y"],
    }  # fmt: skip
    for _ in range(60):
        day = TODAY - datetime.timedelta(draws.randrange(85 * 365))
        for order, patterns in forms.items():
            for pattern in patterns:
                phrase = day.strftime(pattern.format(day.day)).replace("May.", "May")
                value = read(phrase, draws, ["It failed on {} at the plant.", "{}: the pump failed."])
                assert resolve_date(value.text, TODAY, order=order) == day.isoformat(), phrase


def test_a_day_with_no_year_falls_on_the_right_side_of_today(draws):
    for _ in range(400):
        today, day = (datetime.date(2021, 1, 1) + datetime.timedelta(draws.randrange(1000)) for _ in range(2))
        for phrase in (f"{day:%B} {day.day}", f"{day:%A}"):
            past, ahead = (resolve_date(phrase, today, is_ahead=is_ahead) for is_ahead in (False, True))
            assert 0 <= (today - datetime.date.fromisoformat(past)).days < 366
            assert -61 <= (datetime.date.fromisoformat(ahead) - today).days < 366


def test_any_jumble_gives_ordered_spans_and_finite_numbers(draws):
    pieces = "1 0 12 2019 000 1/2 1/0 ½ 3.5 9e99 ² ٣ - + $ £ € % ' \" . , : / ( ) # x a and to of half one twenty hundred million m in ft pounds hour May Monday last year ago old aged pm noon past third İ"
    for _ in range(1500):
        gaps = draws.choices(["", " ", " ", "\n\n", "  "], k=8)
        text, end = "".join(draws.choice(pieces.split()) + gap for gap in gaps), 0
        for value in find_values(text):
            assert end <= value.start < value.end <= len(text), text
            assert all(map(math.isfinite, (value.number or 0, *(value.bounds or ())))), text
            resolve_date(value.text, TODAY)
            end = value.end
