"""What a user tells the model. There are eight ways to say it, and three mechanisms that carry it out.

| mechanism | acts on | serves |
| --- | --- | --- |
| `priors` | the start and the M-steps of training | seeds and examples |
| `constraints` | every decoding, as masks on the states | rules, examples, `complete`, `wrong`, `start=` |
| `relabelling` | the ids and names that decoding gave | edits and `rename` |
"""
