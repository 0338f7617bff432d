# A weight for each multinomial, and a concentration for each vector. 0 leaves one out.
event_head: 1.5
event_form: 2.0
event_vector: 15.0
argument_head: 0.7
caseframe: 0.4
entity_type: 0.5
determiner: 1.0
modifiers: 1.0
other_caseframes: 0.5
first_mention: 1.0
argument_vector: 5.0
event_smoothing: 0.6
slot_smoothing: 0.2
vector_size: 60
