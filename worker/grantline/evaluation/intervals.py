"""How far a share that was counted on a sample may lie from the truth."""

import math

Z = 1.96  # for an interval of 95%


def wilson_interval(right: int, count: int) -> tuple[float, float]:
    """It stays honest for small counts and for a share near 1."""
    if not count:
        return 0.0, 1.0
    centre, half = right + Z**2 / 2, Z * math.sqrt(right * (count - right) / count + Z**2 / 4)
    return (centre - half) / (count + Z**2), (centre + half) / (count + Z**2)
