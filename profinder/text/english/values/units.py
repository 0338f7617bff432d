"""The spellings of units and currencies, and conversion between units.

The spellings are listed, because pint reads "4th", "40C", "5k" and "12 NM" as units that nobody means.
"""

import functools
import re
from typing import Any

from profinder.text.english.values.value import Kind


def _by_spelling(table: str) -> dict[str, str]:
    """The symbol for each spelling in "symbol: spelling, spelling; ...". A "+" is an optional "s"."""
    entries = (entry.split(":") for entry in table.split(";"))
    return {
        name.strip().replace("+", ending): symbol.strip()
        for symbol, names in entries
        for name in names.split(",")
        for ending in ("", "s")
    }


_LENGTHS = _by_spelling("""
    in: inch, inches, in, ins, ", ''; ft: foot, feet, ft, '; yd: yard+, yd+; mi: mile+, mi, statute mile+;
    nmi: nautical mile+, nmi; m: meter+, metre+, m; km: kilometer+, kilometre+, km+; nm: nanometer+, nm;
    cm: centimeter+, centimetre+, cm+; mm: millimeter+, millimetre+, mm; µm: micron+, micrometer+, µm""")
_TIMES = _by_spelling("""
    millisecond: millisecond+, ms; second: second+, sec+, s; minute: minute+, min+; hour: hour+, hr+, h;
    day: day+, business day+, working day+, calendar day+; week: week+, wk+; fortnight: fortnight+;
    month: month+, mo+, mth+, mnth+, mon; year: year+, yr+; decade: decade+; century: century, centuries""")
_MEASURES = _by_spelling("""
    lb: pound+, lb+; oz: ounce+, oz+; ozt: troy ounce+; stone: stone; ton: ton+, short ton+;
    long_ton: long ton+; t: tonne+, metric ton+, metric tonne+, t; kg: kilogram+, kilo+, kg+; ct: carat+;
    g: gram+, gramme+, gm+, g; mg: milligram+, mg+; µg: microgram+, mcg, ug, µg; ng: nanogram+, ng;
    gal: gallon+, gal+; qt: quart+, qt+; pt: pint+; floz: fluid ounce+, fl oz; bbl: barrel+, bbl+;
    bu: bushel+, bu; l: liter+, litre+, l; ml: milliliter+, millilitre+, ml+, cc; dl: deciliter+, dl;
    tsp: teaspoon+, tsp; tbsp: tablespoon+, tbsp; acre: acre+; ha: hectare+, ha; ft²: sqft;
    acre_foot: acre feet, acre-feet; mcf: mcf; mmcf: mmcf; bcf: bcf; bbl/day: bpd, b/d; gal/minute: gpm;
    mph: mph, m.p.h; km/hour: kph, kmh, kmph; kn: knot+, kt+; rpm: rpm; mi/gal: mpg; bpm: bpm;
    °C: °c, ° c, ℃, c, celsius, centigrade, degree+ c, deg c, degree+ celsius, degree+ centigrade;
    °F: °f, ° f, ℉, f, fahrenheit, degree+ f, deg f, degree+ fahrenheit; K: kelvin+; deg: degree+, deg, °;
    V: volt+, v, vac, vdc; kV: kilovolt+, kv; A: amp+, ampere+; mA: milliamp+; W: watt+, w; Ω: ohm+;
    kW: kilowatt+, kw; MW: megawatt+, mw; GW: gigawatt+, gw; hp: horsepower, hp; Btu: btu+; J: joule+;
    kWh: kilowatt hour+, kilowatt-hour+, kwh; MWh: megawatt hour+, megawatt-hour+, mwh; GWh: gwh;
    cal: calorie+; kcal: kcal; Hz: hertz, hz; kHz: khz; MHz: megahertz, mhz; GHz: gigahertz, ghz;
    psi: psi, psig, psia, pound+ per square inch; bar: bar; mbar: millibar+, mbar; kPa: kpa; hPa: hpa;
    MPa: mpa; mmHg: mmhg, mm hg; dB: decibel+, db; ppm: ppm, parts per million; ppb: ppb, parts per billion;
    mol: mol; mmol: mmol; mEq: meq; IU: iu; B: byte+; kB: kilobyte+, kb; MB: megabyte+, mb;
    Mbit/second: mbps; Gbit/second: gbps;
    GB: gigabyte+, gb; TB: terabyte+, tb; ft*lbf: foot-pound+, foot pound+, ft-lb+, ft lb+;
    %: %, percent, per cent, per-cent, pct, pc; percentage point: percentage point+, pct point+;
    basis point: basis point+""")
_CODES = "USD EUR GBP JPY CNY CHF CAD AUD NZD HKD SGD INR BRL MXN ZAR SEK NOK DKK KRW RUB PLN AED NGN"
_SIGNS = {code.lower(): code for code in _CODES.split()} | _by_spelling("""
    USD: $, us$, u.s.$, us $; GBP: £, stg; EUR: €; JPY: ¥; INR: ₹; KRW: ₩; RUB: ₽; NGN: ₦; CNY: rmb""")
PREFIXES = _SIGNS | _by_spelling("""
    CAD: c$, ca$, can$; AUD: a$, au$; NZD: nz$; HKD: hk$; SGD: s$; TWD: nt$; BRL: r$; INR: rs, rs.""")
"""The currencies that stand before an amount. A bare dollar is the United States'."""
DOLLARS = {
    "u.s.": "USD", "us": "USD", "canadian": "CAD", "australian": "AUD", "new zealand": "NZD", "n.z.": "NZD",
    "hong kong": "HKD", "h.k.": "HKD", "singapore": "SGD", "taiwan": "TWD",
}  # fmt: skip
_CURRENCIES = {
    **_SIGNS,
    **{f"{land} {word}": code for land, code in DOLLARS.items() for word in ("dollar", "dollars", "dlrs")},
    **_by_spelling("""
        USD: dollar+, dlr+, bucks; GBP: sterling, pound+ sterling, british pound+, quid; EUR: euro+;
        JPY: yen, japanese yen; INR: rupee+, indian rupee+; CNY: yuan, renminbi; CHF: swiss franc+;
        RUB: rouble+, ruble+; ZAR: rand; BRL: reais; NGN: naira; THB: baht; MYR: ringgit; IDR: rupiah+;
        KRW: won, korean won; MXN: mexican peso+; cent: cent+, ct+, ¢, u.s. cent+; pence: pence, penny, p;
        peso: peso+; franc: franc+, french franc+, belgian franc+; mark: marks, german mark+;
        lira: lira, lire; guilder: guilder+; peseta: peseta+; dinar: dinar+; riyal: riyal+; dirham: dirham+;
        krona: krona, kronor; krone: krone, kroner; crown: swedish crowns, danish crowns, norwegian crowns;
        shilling: shilling+; shekel: shekel+"""),
}
UNITS = _LENGTHS | _TIMES | _MEASURES | _CURRENCIES
LENGTHS = frozenset(_LENGTHS.values())
SUBUNITS = {
    ("ft", "in"): 12, ("yd", "ft"): 3, ("m", "cm"): 100, ("km", "m"): 1000, ("lb", "oz"): 16,
    ("stone", "lb"): 14, ("kg", "g"): 1000, ("year", "month"): 12, ("week", "day"): 7, ("day", "hour"): 24,
    ("hour", "minute"): 60, ("minute", "second"): 60, ("hour", "second"): 3600, ("year", "day"): 365.25,
    ("month", "day"): 30.4375, ("month", "week"): 4.348, ("USD", "cent"): 100, ("EUR", "cent"): 100,
    ("GBP", "pence"): 100, ("year", "week"): 52.18,
}  # fmt: skip
"""How many of the second unit make the first, for those that are written together, as in "8 lb 4 oz"."""

_IN_PINT = {"bbl": "oil_barrel", "decade": "decayear"}  # Its own decade is a ratio of frequencies.
_KINDS: dict[str | None, Kind] = {None: "number", "%": "percentage"}
_KINDS |= dict.fromkeys(_TIMES.values(), "duration")
_KINDS |= dict.fromkeys([*_CURRENCIES.values(), *PREFIXES.values()], "money")


def kind_of(unit: str | None) -> Kind:
    return _KINDS.get(unit, "measure")


@functools.cache
def _registry() -> Any:
    import pint  # It takes half a second, and few runs convert anything.

    return pint.UnitRegistry()


def convert(number: float, unit: str, wanted: str) -> float | None:
    """The same amount in the wanted unit, or None where the two don't measure the same thing.

    A barrel is one of oil, of 42 gallons. No currency converts to another, except to its own cents.
    """
    from pint import PintError

    if unit == wanted:
        return number
    if (wanted, unit) in SUBUNITS:
        return number / SUBUNITS[wanted, unit]
    if (unit, wanted) in SUBUNITS:
        return number * SUBUNITS[unit, wanted]
    if {kind_of(unit), kind_of(wanted)} - {"measure", "duration"}:
        return None
    source, target = (
        re.sub(r"\w+", lambda name: _IN_PINT.get(name[0], name[0]), symbol) for symbol in (unit, wanted)
    )
    try:
        return float(f"{_registry().Quantity(number, source).to(target).magnitude:.12g}")
    except PintError:
        return None
