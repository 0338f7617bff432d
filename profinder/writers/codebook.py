"""The table's columns as a codebook, for the user to edit and to fill."""

import yaml

from profinder.table.table import Table

FILE = "codebook.yaml"
_ADVICE = """\
# The columns of incidents.csv. Rename, drop and add some, and reword their questions. Then:
#     profinder fill data.path=YOUR_FILE codebook=codebook.yaml
# "induced" says which facts fill a column. It is ignored once you change the column's other keys.
"""


def codebook(table: Table) -> bytes:
    entries = {
        title: column.spec.model_dump(exclude_defaults=True) for title, column in table.columns.items()
    }
    text = yaml.safe_dump(entries, sort_keys=False, allow_unicode=True, default_flow_style=None, width=110)
    return (_ADVICE + text).encode()
