# @package _global_
defaults:
  - muc4
  - _self_

learning:
  first_iterations: 2
guidance:
  frames:
    attack:
      slots:
        perpetrator: [perpetrate>nsubj, kidnap>nsubj, murder>nsubj, claim>nsubj, terrorist]
        victim: [assassinate>dobj, murder>dobj, kidnap>dobj, injure>dobj, shoot>dobj]
        target: [damage>dobj, destroy>dobj, attack>prep_on, blow_up>dobj, burn>dobj]
        instrument: [bomb, dynamite, rocket, detonate>dobj, explode>nsubj]
