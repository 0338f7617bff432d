# The default, by name, so that a sweep can say encoder=minilm,none.
{}
