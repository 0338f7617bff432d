# A slot for each frequent caseframe.
defaults: [none, _self_]
name: caseframes
