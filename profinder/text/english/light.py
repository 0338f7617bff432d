"""Verbs that say nothing of a scenario: they report, or lean on another word for their meaning."""

from profinder.text.english.lexicon import words

_REPORTING = words(
    "say tell report state add note announce explain mention describe declare indicate comment quote cite"
    " point_out write reply assert affirm confirm stress emphasize reiterate disclose reveal suggest show"
    " think believe know consider suppose feel hope mean understand"
)
_LEANING = words(
    "be have do make become seem appear include involve occur happen take_place continue begin start try"
    " want need let manage"
)
LIGHT = _REPORTING | _LEANING
