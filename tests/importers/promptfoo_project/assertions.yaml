# The echo provider answers with the prompt, so each test's `a` is its recorded answer.
prompts: ["{{a}}"]
providers: [echo]
assertionTemplates:
  polite: {type: icontains, value: please}
tests:
  - description: contains minds case
    vars: {a: [Refund sent, refund sent, "re\u200bfund"]}
    assert: [{type: contains, value: refund}]
  - description: contains does not normalise
    vars: {a: ["caf\u00e9", "cafe\u0301", '{"k": "caf\u00e9"}']}
    assert: [{type: contains, value: "caf\u00e9"}]
  - description: icontains only lowers
    vars: {a: [IT'S HERE, "it\u2019s here", STRASSE it's]}
    assert: [{type: icontains, value: "it's"}, {type: not-icontains, value: straße}]
  - description: contains a number
    vars: {a: [costs 1.5 euros, costs 15 euros]}
    assert: [{type: contains, value: 1.50}]
  - description: yaml words stay text
    vars: {a: ["no", "false", "at 12:30 no"]}
    assert: [{type: contains, value: no}, {type: not-contains, value: 12:30}]
  - description: contains a comma or a space
    vars: {a: ["red, large", "red large", "red,large"]}
    assert: [{type: contains, value: "red,"}, {type: contains, value: " "}]
  - description: any of
    vars: {a: [a cat, a Cat, "x, y", x, 'say "hi"']}
    assert: [{type: contains-any, value: 'dog, cat, "x, y", "say ""hi"""'}]
  - description: none of
    vars: {a: [a CAT, a bird]}
    assert: [{type: not-icontains-any, value: [dog, cat]}]
  - description: all of
    vars: {a: &colours [red green, red, blue, RED GREEN]}
    assert: [{type: contains-all, value: [red, green]}]
  - description: not all of
    vars: {a: *colours}
    assert: [{type: not-icontains-all, value: "red,green"}]
  - description: all of earns no share
    vars: {a: *colours}
    threshold: 0.5
    assert: [{type: contains-all, value: [red, green]}]
  - description: equals is untrimmed
    vars: {a: [Paris, "Paris ", " Paris", paris]}
    assert: [{type: equals, value: Paris}]
  - description: not equals a number
    vars: {a: ["42", "42.0", " 42"]}
    assert: [{type: not-equals, value: 42}]
  - description: equals an object
    vars: {a: &json ['{"b": [1.0], "a": true}', '{"a": 1, "b": [1]}', "```json\n{\"a\": true, \"b\": [1]}\n```", 'see {"a": true} here', "[1]", plain]}
    assert: [{type: equals, value: {a: true, b: [1]}}]
  - description: starts with
    vars: {a: [Yes indeed, " Yes", yes indeed]}
    assert: [{type: starts-with, value: "Yes"}]
  - description: regex
    vars: {a: [AB-123, ab-123, "AB-١٢٣", "AB-123\n\n", "x\nAB-123"]}
    assert: [{type: regex, value: '^AB-\d{3}$'}]
  - description: regex slashes are literal
    vars: {a: [see /api/i, API]}
    assert: [{type: regex, value: /api/i}]
  - description: regex classes
    vars: {a: ["é a\u00a0b", "éa b", "xa b", "a\tb"]}
    assert: [{type: not-regex, value: '\ba[\s,]b'}]
  - description: regex dot and letters
    vars: {a: ["Ax-y", "x-y", "Ax\ry"]}
    assert: [{type: regex, value: '\Ax.y'}]
  - description: is json
    vars: {a: *json}
    assert: [{type: is-json}]
  - description: is json with a schema
    vars: {a: *json}
    assert: [{type: is-json, value: "file://data/schema.json"}]
  - description: not json with a schema
    vars: {a: *json}
    assert: [{type: not-is-json, value: "{type: array}"}]
  - description: contains json
    vars: {a: *json}
    assert: [{type: contains-json, value: {required: [a], properties: {a: {type: boolean}}}}]
  - description: levenshtein
    vars: {a: [kitten, sitten, sittin, "  kitten"]}
    assert: [{type: levenshtein, value: kitten, threshold: 1}]
  - description: word count
    vars: {a: [one, one - two, one two three four]}
    assert: [{type: word-count, value: {min: 3, max: 3}}]
  - description: latency
    vars: {a: quick}
    assert: [{type: latency, threshold: 600000}]
  - description: weights
    vars: {a: &letters [a b c, a b, a, b c, c, z]}
    threshold: 0.5
    assert: [{type: contains, value: a, weight: 3}, {type: contains, value: b, weight: 2}, {type: contains, value: c}]
  - description: weights without a threshold
    vars: {a: *letters}
    assert: [{type: contains, value: a, weight: 99}, {type: contains, value: b}, {type: contains, value: c, weight: 0}]
  - description: threshold of zero
    vars: {a: z}
    threshold: 0
    assert: [{type: contains, value: a}]
  - description: set
    vars: {a: *letters}
    assert:
      - {type: assert-set, assert: [{type: contains, value: a}, {type: contains, value: b}]}
  - description: two sets with thresholds
    vars: {a: *letters}
    assert:
      - {type: assert-set, threshold: 0.5, assert: [{type: contains, value: a}, {type: contains, value: z}]}
      - {type: assert-set, threshold: 0.3, assert: [{type: python, value: "'b' in output"}, {type: not-contains, value: a, weight: 2}]}
  - description: set under a threshold
    vars: {a: *letters}
    threshold: 0.6
    assert:
      - {type: assert-set, weight: 2, threshold: 1, assert: [{type: contains, value: a, weight: 3}, {type: contains, value: b}]}
      - {type: contains, value: c}
  - description: reference
    vars: {a: [Please wait, Wait]}
    assert: [{$ref: "#/assertionTemplates/polite"}]
  - description: templated values
    vars: {a: ["BONN true 1,2", Bonn], city: Bonn, open: true, sizes: [1, 2]}
    assert: [{type: contains-all, value: ["{{ city | upper }}", "{{open}} {{sizes}}"]}]
  - description: values from files
    vars: {a: "file://data/answer-*.txt"}
    assert: [{type: equals, value: "file://data/answer-1.txt"}]
  - description: variables within variables
    vars: {a: "Dear {{name}}", name: [Ana, Bo]}
    assert: [{type: equals, value: Dear Ana}]
  - description: no expansion
    vars: {a: [x, y]}
    options: {disableVarExpansion: true, prefix: "<", suffix: ">"}
    assert: [{type: equals, value: "<x,y>"}]
  - description: python expression
    vars: {a: ['{"n": 3}', '{"n": 1}', broken], least: 2}
    assert: [{type: python, value: "json.loads(output)['n'] >= context['vars']['least']"}]
  - description: python score passes above zero
    vars: {a: &shares ["0", "0.2", "0.8"]}
    assert: [{type: python, value: "share = float(output)\nreturn share\n"}]
  - description: python score with its threshold
    vars: {a: *shares}
    assert: [{type: not-python, value: float(output), threshold: 0.5}]
  - description: python score in a mean
    vars: {a: *shares}
    threshold: 0.6
    assert: [{type: python, value: float(output)}, {type: contains, value: "0"}]
  - description: python file
    vars: {a: [tiny, far too long]}
    assert: [{type: python, value: "file://rules.py", config: {limit: 5}}]
  - description: python function
    vars: {a: [LOUD, quiet]}
    assert: [{type: python, value: "file://rules.py:is_loud"}]
  - description: tool f1
    vars: {a: ['[{"function": {"name": "find"}}, {"function": {"name": "book"}}]', '{"tool_calls": [{"name": "find"}]}', 'ok {"type": "tool_use", "name": "pay"}']}
    assert: [{type: tool-call-f1, value: "find, book", threshold: 0.6}]
  - description: stated output
    vars: {a: unused}
    providerOutput: {b: 1, a: "x y"}
    assert: [{type: contains, value: '"b":1,'}]
  - description: no assertion
    vars: {a: anything}
  - file://tests/table.csv
