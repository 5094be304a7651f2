"""Mutation testing for suites: can every case fail, and can it pass?"""

from goldgate.audit.auditing import Audit, AuditFinding, audit_suite

__all__ = ["Audit", "AuditFinding", "audit_suite"]
