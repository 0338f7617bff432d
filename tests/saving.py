"""Small files of each format, as other programs save them."""

import csv
import io
import tarfile
import zipfile
import zlib
from xml.sax.saxutils import escape

import openpyxl

from profinder.readers.files import read_corpus
from profinder.settings.jobs import DataSettings

from samples import TEXTS

HEADER = ["ID", "Narrative", "Town"]
ROWS = [[f"r{i}", text, "Aldmere"] for i, text in enumerate(TEXTS)]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
WANTED = [(doc_id, text, {"Town": town}) for doc_id, text, town in ROWS]
STORIES = [f"A forklift struck the {who} near the loading dock, and broke a window." for who in
           ("clerk", "guard", "driver", "porter", "foreman", "cleaner", "visitor", "welder")]  # fmt: skip


def read(folder, name, content, **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_corpus(folder / name, DataSettings(**options)))


def delimited(rows, separator=",", encoding="utf-8", **options):
    buffer = io.StringIO(newline="")
    csv.writer(buffer, delimiter=separator, **options).writerows(rows)
    return buffer.getvalue().encode(encoding)


def workbook(change=lambda book: None, **sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(buffer)
    return buffer.getvalue()


def old_workbook(rows):
    import xlwt

    book, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for at, row in enumerate(rows):
        for column, cell in enumerate(row):
            sheet.write(at, column, cell)
    book.save(buffer)
    return buffer.getvalue()


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def rezipped(content, change):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return zipped({name: change(archive.read(name)) for name in archive.namelist()})


def open_document(rows, row_attributes="", cell_attributes=""):
    cell = f'<table:table-cell office:value-type="string" {cell_attributes}><text:p>{{}}</text:p></table:table-cell>'
    body = "".join(
        f"<table:table-row {row_attributes}>{''.join(cell.format(escape(str(value))) for value in row)}</table:table-row>"
        for row in rows
    )
    spaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{prefix}:1.0"'
        for prefix in ("office", "table", "text")
    )
    return zipped({
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": '<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0"/>',
        "content.xml": f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Data">{body}</table:table></office:spreadsheet></office:body></office:document-content>',
    })  # fmt: skip


def word(paragraphs):
    return word_file("".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in paragraphs))


def word_file(body, **parts):
    """`body` and the other parts, such as `footnotes`, are XML."""
    spaces = (
        'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
        ' xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"'
        ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    )
    parts["document"] = f"<w:body>{body}</w:body>"
    return zipped({f"word/{name}.xml": f"<w:{name} {spaces}>{xml}</w:{name}>" for name, xml in parts.items()})


def tarred(members, mode="w"):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode=mode) as archive:
        for name, content in members.items():
            (member := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def pdf(pages, annotations=b""):
    """A page is its lines, or the bytes that draw it. Each page has the annotations."""
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Count {len(pages)} /Kids [{kids}] >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        if not isinstance(page, bytes):
            page = f"BT /F1 11 Tf 14 TL 72 740 Td {' '.join(f'({line}) Tj T*' for line in page)} ET".encode(
                "cp1252"
            )
        packed = zlib.compress(page)
        objects += [
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >> /Contents %d 0 R /Annots [%s] >>" % (len(objects) + 2, annotations),
            b"<< /Filter /FlateDecode /Length %d >>\nstream\n%s\nendstream" % (len(packed), packed),
        ]  # fmt: skip
    content, index = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        index += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    ending = b"xref\n0 %d\n%strailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n"
    return content + ending % (size, index, size, len(content))
