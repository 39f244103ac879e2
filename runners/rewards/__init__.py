"""Rewards for TRL's GRPO trainer and for verl. docs/rewards.md says what they pay for, and what can still be gamed."""

from .scoring import Reward
from .verl import compute_score

__all__ = ["Reward", "compute_score", "reward"]

reward = Reward()
"""With the default options, for where TRL takes a reward by its import path."""
