# The paper's three multinomials, and no more.
event_head: 1.0
event_form: 0.0
event_vector: 0.0
lightness: 0.0
position: 0.0
kind: 0.0
argument_head: 1.0
caseframe: 1.0
entity_type: 0.0
determiner: 0.0
modifiers: 0.0
other_caseframes: 0.0
entity_caseframes: 0.0
first_mention: 0.0
argument_vector: 0.0
event_smoothing: 0.1
slot_smoothing: 0.1
