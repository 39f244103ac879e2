"""Rewards for TRL's GRPO trainer and for verl. docs/guide/labels-and-rewards.md says what they pay for."""

from .scoring import Reward
from .verl import compute_score

__all__ = ["Reward", "compute_score", "reward"]

reward = Reward()
"""With the default options, for where TRL takes a reward by its import path."""
