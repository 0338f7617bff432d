# Model-labelled roles of every third item of the model-written sample corpus, by scenario and item number.
# Each role lists its fillers' head words. Every use of such a word in the item counts as a mention.
storm:
  1: {hazard: typhoon, authority: Officials agency, affected: people, damaged: houses}
  7: {hazard: flooding Water, authority: Officials forecasters, affected: residents, damaged: park cabins}
  13: {hazard: floodwaters flood, authority: government, affected: Residents people, damaged: center homes}
  64: {hazard: flood rainfall, authority: government, affected: Farmers families people}
  100: {hazard: Storms rain, authority: officials forecasters, affected: residents, damaged: fields roads}
  103: {hazard: thunderstorms winds, authority: service, affected: person, damaged: trees tent}
  115: {hazard: hurricane storm surge, authority: Authorities Forecasters, affected: people}
  121: {hazard: storm Winds, authority: Authorities governor, affected: people, damaged: trees roofs}
  130: {hazard: floods rain, authority: officials, affected: people families, damaged: villages crop}
  148: {hazard: blizzard storm winds, authority: Officials, affected: motorists drivers residents, damaged: lines}
  166: {hazard: flood water, authority: Deputies, affected: residents, damaged: homes}
  172: {hazard: rain floodwaters torrent, authority: government, affected: people residents, damaged: houses vehicles}
crime:
  4: {suspect: student suspect, police: Detectives police Officers, court: magistrate, offence: murder}
  25: {suspect: founder, police: police, court: court judge}
  34: {suspect: defendant accused dealer, police: police, court: jurors, offence: extortion}
  40: {suspect: owner wife, police: Investigators, court: court, offence: evasion}
  43: {suspect: members gang defendants man, court: jury judge, offence: theft}
  46: {suspect: brothers defendants, police: officer, court: court, offence: smuggling}
  67: {suspect: minister defendant, court: court judges, offence: corruption}
  82: {suspect: mechanic defendant, police: Police, court: jury, offence: murdering}
  112: {suspect: people suspects leader, police: Officers police detectives, court: jury, offence: conspiracy}
  118: {suspect: goalkeeper gamblers player defendants, police: Police, court: judge, offence: fixing}
  154: {suspect: doorman defendant, court: jury, offence: manslaughter}
  160: {suspect: roofer, police: police Detectives investigators, offence: murder killing}
  169: {suspect: couple pair woman husband, police: Deputies sheriff, offence: forgery possession}
fire:
  10: {fire: fire, responders: Firefighters ambulances, affected: tenant people tenants, burned: house}
  16: {fire: Flames blaze, responders: firefighters Police, burned: warehouse}
  55: {fire: Fire blaze, responders: Rescuers, affected: people patrons, burned: nightclub}
  61: {fire: fire, responders: firefighters Paramedics, affected: workers people, burned: tower}
  79: {fire: blaze flames, responders: Colleagues, affected: firefighters pair, burned: mill building}
  91: {fire: fire blaze, responders: Crews Authorities, affected: workers people, burned: factory tanks}
  94: {fire: fire blaze, responders: Firefighters, affected: family parents children, burned: garage cars kitchen}
  142: {fire: fire blaze, responders: Firefighters Guards, affected: inmates people, burned: kitchen}
  151: {fire: blaze fire flames, responders: Crews, affected: families occupants, burned: house}
election:
  19: {winner: liberals winners, loser: bloc, voters: olds, won: seats}
  22: {winner: candidate winner, loser: party, voters: voters, won: seat, votes: ballots votes}
  31: {winner: slate challengers, loser: members president, voters: voters, won: seats, votes: ballots}
  37: {winner: diplomat, loser: opponent, voters: Islanders, votes: vote Ballots}
  70: {winner: Environmentalists party, loser: liberals, voters: Voters, won: control seats, votes: vote}
  73: {voters: citizens, votes: ballot}
  76: {winner: leader, loser: president, votes: votes}
  97: {winner: mayor, loser: owner, voters: voters, votes: ballots votes}
  106: {voters: people, votes: ballots}
  136: {voters: voters, votes: ballots}
  139: {winner: opposition, loser: party minister, voters: people, won: seats}
  145: {winner: challenger, loser: incumbent mayor, voters: Residents, votes: ballots votes}
  157: {winner: pilot, loser: lawyer, voters: voters, won: seat}
  163: {winner: comedian candidate, loser: minister, won: runoff, votes: vote}
takeover:
  28: {buyer: Foods buyer, target: Dairies Oakhollow, deal: deal transaction, approver: boards regulators, price: billion}
  49: {buyer: Logistics Vantorre suitor, target: Rail operator, deal: takeover bid offer, approver: board, price: billion}
  52: {buyer: Mutual Caldrith, target: Assurance, deal: purchase, approver: Supervisors, price: euros}
  58: {buyer: Confections buyer, target: Vale, deal: offer bid deal, approver: family, price: pounds}
  85: {buyer: Cement, target: Aggregates target, deal: offer bid agreement, approver: board Shareholders, price: million}
  88: {buyer: Laboratories bidder, target: Pharmaceuticals company, deal: offer, approver: board Directors}
  109: {buyer: Aerovanta, target: Airways, deal: purchase merger deal, approver: regulators}
  124: {buyer: International Agrovell, target: cooperative, deal: offer bid acquisition, approver: Farmers board}
  127: {buyer: Industries Sorvane, target: Aerodyne company, deal: bid deal takeover, approver: government board, price: pounds}
  133: {buyer: Forkalong, target: Delivery, deal: takeover agreement deal, approver: officials}
  175: {buyer: Shipping bidder, target: Lines, deal: offer takeover, approver: board}
