path: null  # a file or a folder; null reads the sample corpus
text_column: null  # found by itself where there is one plain candidate
id_column: null  # "id" or "doc_id" if there is one, or else the row's number
sheet: null  # of a workbook with several sheets of text
split: none  # cut text files into documents: none, paragraphs or lines
benchmark: null  # muc4, casie or tac, in place of a path
