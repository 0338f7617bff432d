"""What a user tells the model. Four mechanisms carry it out.

| mechanism | acts on | serves |
| --- | --- | --- |
| `priors` | the start and the M-steps of training | seeds |
| `constraints` | every decoding, as masks on the states | rules and `start=` |
| `examples` | the columns of the table, as typed cells | examples and `complete` |
| `relabelling` | the ids and names that decoding gave | edits and `rename` |
"""
