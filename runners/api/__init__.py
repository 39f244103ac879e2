"""Whole runs from Python. It calls what the commands call, so both give the same audits and figures."""

from .audits import Audits, audit_all

__all__ = ["Audits", "audit_all"]
