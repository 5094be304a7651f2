"""The hub's pages, and the static site made from the same templates.

To add a page: write a module with its `routes`, list it in `routes.py`, and give it a template that extends
`layout.html`, or `project_layout.html` for a project's tabs. `macros.html` has the shared parts.
To add to the evidence page: write a partial in `templates/evidence/` and include it in `evidence.html`,
or in `evidence/project.html` for a part of each project. `goldgate publish` then has it too.

Templates calculate nothing. Scripts and styles live in `static/`, since the CSP allows none inline.
"""
