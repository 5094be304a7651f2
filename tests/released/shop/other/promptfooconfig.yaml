prompts: ["Order {{order}} has shipped."]
providers: ["file://provider.py"]
tests:
  - vars: {order: A-1}
    assert:
      - {type: python, value: "context['vars']['order'] in output"}
      - {type: word-count, value: 4}
      - {type: not-tool-call-f1, value: [refund]}
  - vars: {order: B 2}
    assert:
      - {type: word-count, value: 4}
