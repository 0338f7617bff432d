# @package _global_
defaults:
  - muc4_neural
  - _self_

guidance:
  frames:
    attack:
      slots:
        perpetrator: [attack>nsubj, kidnap>nsubj, murder>nsubj, claim>nsubj, place>nsubj]
        victim: [kill>dobj, murder>dobj, kidnap>dobj, injure>dobj, shoot>dobj]
        target: [damage>dobj, destroy>dobj, attack>dobj, attack>prep_on, blow_up>dobj]
        instrument: [bomb, dynamite, grenade, rocket, explode>nsubj]
