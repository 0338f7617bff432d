Age:
Town:
Injured: {question: "How many people were injured?", type: count}
Cause: {type: category, labels: [fall, fire, vehicle]}
Day: {question: "When did it happen?", type: date}
Time: {question: "At what time did it happen?", type: time}
Distance: {question: "How far from the road was it?", type: measure, unit: feet}
Tools: {question: "What did rescuers use?", type: text, many: true}
Fatal: {question: "Did anyone die?", type: yes_no}
