prompts:
  - file://prompts/two.txt
  - {id: "file://prompts/chat.json", label: chat}
providers:
  - {id: "file://bot.py", label: bot, config: {greeting: Hello}}
  - {id: "exec:sh shout.sh", label: shout, prompts: [chat]}
defaultTest:
  vars: {tone: calm}
  assert: [{type: not-icontains, value: forbidden}]
tests:
  - file://tests/more-*.yaml
  - file://tests/lines.jsonl
scenarios:
  - config:
      - vars: {word: Hola}
      - vars: {word: Ciao}
        assert: [{type: contains, value: calm}]
    tests:
      - description: scenario
        vars: {question: "Say {{word}}"}
        assert: [{type: contains, value: "{{word}}"}]
