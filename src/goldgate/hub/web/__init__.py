"""The layer between HTTP and the features' handlers. `routing` says how to write a route.

A page's template extends `layout.html`, or `project_layout.html` for a project's tabs; `macros.html` has
the shared parts. To add to the evidence page, write a partial in `templates/evidence/` and include it in
`evidence.html`, or in `evidence/project.html` for a part of each project. `goldgate publish` then has it too.

Templates calculate nothing. Scripts and styles live in `static/`, since the CSP allows none inline.
"""
