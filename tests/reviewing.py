"""Rounds of `fill` with a stand-in for its learners, so that the files can be tested quickly and often."""

import datetime
import re
import shutil
import subprocess
import zipfile

import pytest

from profinder import data_frames
from profinder.columns.cell import Cell, Evidence
from profinder.filling.plan import Plan
from profinder.filling.result import FillResult
from profinder.incidents.incident import Incident
from profinder.linking.links import Links
from profinder.readers.column_spec import ColumnSpec
from profinder.readers.sheet import Sheet
from profinder.review.statuses import Statuses
from profinder.settings.jobs import DataSettings
from profinder.table.table import Row, Table
from profinder.writers.filled import write_filled
from profinder.writers.user_workbook import UserWorkbook

TOWNS = ["Leeds", "Derby", "York", "Hull", "Bath", "Luton", "Wigan"]
needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="It needs LibreOffice")


def report(number):
    return f"Report {number} says that a worker fell from a ladder in {TOWNS[number % 7]}."


def value(name, number):
    """What the stand-in guesses in a column, for the report with this number."""
    return {
        "Age": 20 + number,
        "Town": TOWNS[number % 7],
        "Day": datetime.datetime(2019, 1 + number % 12, 1 + 5 * number % 28),
        "Depth": number % 9 + 0.25 * (number % 4),
        "Sign": ["+ve", "-ve"][number % 2],
    }[name.split()[0]]


def guessed(sheet, names, corrections=None, audit_rows=60, seed=0):
    statuses, rows = Statuses.of(sheet, names, {}, corrections), []
    for at, document in enumerate(sheet.documents):
        number = int(re.search(r"\d+", document.text)[0])
        chance = 0.9 if number % 5 else 0.4
        guesses = {name: value(name, number) for name in names if statuses.is_open(name, at)}
        cells = {
            name: Cell(guess, chance, [Evidence(guess, chance, 0, 6, document.text)])
            for name, guess in guesses.items()
        }
        rows.append(Row(Incident(at, 1, document.id, None, frozenset()), cells))
    plan = Plan.with_audit(sheet, dict.fromkeys(names, ColumnSpec()), statuses, audit_rows, seed)
    return FillResult(
        sheet, plan, Table(None, {}), rows, Links([]), dict.fromkeys(names, "a stand-in"), [], {}
    )


def fill_file(source, folder, names=("Age", "Town"), corrections=None, audit_rows=60, seed=0, **options):
    """Writes `filled.xlsx` and `filled.csv`, and returns the result and what the workbook loses."""
    sheet = Sheet.read(source, DataSettings(**options), names)
    workbook, result = UserWorkbook(sheet, names), guessed(sheet, list(names), corrections, audit_rows, seed)
    write_filled(folder, sheet, workbook, result)
    return result, workbook.losses


def fill_frame(table, names=("Age", "Town")):
    sheet = data_frames.sheet(table, names, None)
    return (result := guessed(sheet, list(names))), data_frames.filled(table, sheet, result)


def examples(result):
    return {name: len(rows) for name, rows in result.plan.statuses.known.items()}


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repack(path, change):
    """Rewrites the archive, with the parts that `change` makes of its parts."""
    changed = change(parts(path))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in changed.items():
            archive.writestr(name, content)


def replace_in(path, part, pattern, replacement):
    def change(found):
        found[part], n_replaced = re.subn(pattern, replacement, found[part])
        assert n_replaced
        return found

    repack(path, change)


def through_libreoffice(folder, *paths, to="xlsx"):
    """Opens the files in LibreOffice, and saves them into the folder."""
    profile = f"-env:UserInstallation={(folder.parent / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", to, "--outdir", folder, *paths],
        check=True,
        capture_output=True,
        timeout=300,
    )
