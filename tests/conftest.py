"""Hypothesis draws the same examples on every run, and no test depends on the clock."""

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("marking")

settings.register_profile(
    "quus", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("quus")
