- description: loop
  vars: {question: stock, tone: stern, items: [{name: nut}, {name: bolt}]}
  assert: [{type: contains, value: "1.nut 2.bolt"}]
- description: cost
  vars: {question: [brief, a question that is long enough to cost more than the limit]}
  providers: [bot]
  assert: [{type: cost, threshold: 0.055}]
