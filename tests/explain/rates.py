"""How often planted mistakes are named, and right draws left alone: rates.py [COUNT [SEED]]"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from command import codes, explain
from draws import MISTAKES, describe, right_draw, unusual_but_right, wrong_draw


def trial(folder, seed, mistakes):
    """The codes that were planted, and the report."""
    rng = np.random.default_rng([seed, mistakes])
    planted = [str(code) for code in rng.choice(list(MISTAKES), mistakes, replace=False)]
    draw = wrong_draw(rng, planted) if planted else right_draw(rng)
    if not planted:
        unusual_but_right(rng, draw)
    path = Path(folder, f"{mistakes}-{seed}.json")
    return planted, explain(describe(rng, draw, path.with_suffix(".obj")), path)


def trials(folder, mistakes, count, first_seed=0):
    seeds = range(first_seed, first_seed + count)
    with ThreadPoolExecutor(2) as pool:
        return dict(zip(seeds, pool.map(lambda seed: trial(folder, seed, mistakes), seeds), strict=True))


def misses(results, among=3):
    """Those that do not have all that was planted among the first findings, or have a finding and no mistake."""
    return {
        seed: (planted, codes(report))
        for seed, (planted, report) in results.items()
        if not set(planted) <= set(codes(report)[:among]) or (not planted and report["findings"])
    }


if __name__ == "__main__":
    total = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    start = int(sys.argv[2]) if len(sys.argv) > 2 else 0
    with tempfile.TemporaryDirectory() as scratch:
        right, one, two = (trials(scratch, mistakes, total, start) for mistakes in range(3))
    print(f"right draws with a finding:           {len(misses(right))} of {total}")
    print(f"one mistake, first:                   {total - len(misses(one, 1))} of {total}")
    print(f"one mistake, among the first three:   {total - len(misses(one))} of {total}")
    print(f"two mistakes, both among those three: {total - len(misses(two))} of {total}")
