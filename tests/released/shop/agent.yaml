description: A conversation and a stubbed tool.
version: 1.10
cases:
  - id: follow-up
    turns:
      - {input: I am Ana., kind: contains, expected: Ana}
      - Goodbye.
    kind: contains
    expected: Goodbye
  - id: track
    input: Where is P7?
    tools: [{name: find_parcel, description: Finds a parcel., parameters: {type: object}}]
    tool_results: {find_parcel: {city: Bonn}}
    checks:
      - {kind: tool-calls, expected: [{name: find_parcel, arguments: {ref: P7}}]}
      - {kind: contains, expected: Bonn}
