"""Seeded draws. rates.py runs the same on any number of them."""

import os

import pytest
from command import codes
from rates import misses, trials

COUNT = 150 if "FRUSTA_FEWER_SEEDS" in os.environ else 1000


def test_right_draws_have_no_finding(tmp_path):
    results = trials(tmp_path, 0, COUNT)
    assert misses(results) == {}
    assert all(report["visible"] for _, report in results.values())


@pytest.mark.parametrize(("mistakes", "count", "share"), [(1, COUNT, 0.98), (2, COUNT // 5, 0.9)])
def test_planted_mistakes_are_named(tmp_path, mistakes, count, share):
    results = trials(tmp_path, mistakes, count)
    assert len(misses(results)) <= (1 - share) * count, misses(results)
    for _, report in results.values():
        assert (report["lost_at"] is None) == report["visible"] == (report["pixels"] > 0)
        for code, finding in zip(codes(report), report["findings"], strict=True):
            assert finding["pixels_after"] > 0 or code == "non-finite"
            assert finding["message"].endswith(".")
            assert finding["fix"].endswith(".")
