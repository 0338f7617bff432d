# A weight for each multinomial, and a concentration for each vector. 0 leaves one out.
event_head: 1.5
event_form: 1.0
event_vector: 15.0
argument_head: 1.0
caseframe: 0.6
entity_type: 1.0
determiner: 1.0
modifiers: 1.0
other_caseframes: 0.5
first_mention: 1.0
argument_vector: 3.0
event_smoothing: 0.3
slot_smoothing: 0.1
vector_size: 40
