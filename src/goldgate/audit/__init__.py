"""Mutation testing for suites: can every case fail, and can it pass?"""

from goldgate.audit.auditing import audit_suite
from goldgate.audit.findings import Audit, AuditFinding

__all__ = ["Audit", "AuditFinding", "audit_suite"]
