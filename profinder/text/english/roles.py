"""The relations, and the classes of nouns in WordNet, that point to an argument's broad role."""

SUBJECT_RELATIONS = ("nsubj", "prep_by", "poss")
OBJECT_RELATIONS = ("dobj", "prep_of")
"""An event noun's possessor is its subject, and its "of" its object."""

INSTRUMENT_CLASSES = ("implement", "substance", "food")
AMOUNT_CLASSES = ("possession",)
INFORMATION_CLASSES = ("communication", "cognition")
