- description: default applies
  vars: {question: [a forbidden thing, a "quoted" thing]}
- description: default turned off
  vars: {question: a forbidden thing}
  options: {disableDefaultAsserts: true}
  assert: [{type: icontains, value: thing}]
