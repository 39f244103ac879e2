"""Hypothesis draws the same examples on every run, and no test depends on the clock."""

import signal

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("marking")

# A background job starts with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "quus", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quus")
