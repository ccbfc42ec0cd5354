"""The statistics of public traces, as computed independently by replaying an LRU cache at each capacity."""

import json

import pytest

# Requests, duration, input mean/p50/p95, output mean/p50/p95, peak to mean of requests and of input.
STATISTICS = {
    "azure2023_code.csv": (8819, 3435.9, 2047.8, 1469, 7315, 27.9, 13, 90, 4.18, 4.29),
    "azure2023_conv.csv": (19366, 3501.7, 1154.7, 1020, 4083, 211.1, 129, 451, 1.52, 1.90),
    "mooncake_conversation_first9000.jsonl": (
        9000,
        2718.0,
        12206.6,
        7109,
        39918,
        346.7,
        355,
        713,
        1.24,
        1.17,
    ),
    "mooncake_original_first1000.jsonl": (1000, 177.1, 9792.0, 6557, 27288, 199.1, 34, 610, 1.03, 1.08),
    "mooncake_synthetic.jsonl": (3993, 1022.0, 15325.5, 11587, 49009, 149.1, 69, 519, 1.17, 1.59),
    "agentic_coding": (476, 21085.0, 75128.0, 72762, 131768, 409.8, 267, 1242, None, None),
}
CAPACITIES = (1000, 3000, 6000, 10000, 30000, 50000, 100000)
# Tokens in a block, then hits in ten thousand at each capacity and with no limit.
HITS = {
    "mooncake_conversation_first9000.jsonl": (512, 445, 663, 1385, 2058, 3185, 3460, 3532, 3532),
    "mooncake_original_first1000.jsonl": (512, 2827, 2994, 3446, 3786, 3799, 3799, 3799, 3799),
    "mooncake_synthetic.jsonl": (512, 825, 1878, 3107, 4235, 6242, 6396, 6396, 6396),
    "agentic_coding": (64, 307, 5654, 7881, 9148, 9439, 9439, 9439, 9439),
}


@pytest.mark.parametrize("name", STATISTICS)
def test_public_trace(cli, shared, name):
    found = json.loads(cli("trace", shared / "traces" / name, "--json").stdout)
    lengths = [
        found[key][each] for key in ("input_tokens", "output_tokens") for each in ("mean", "p50", "p95")
    ]
    peaks = [peak and round(peak, 2) for peak in found["peak_to_mean"].values()]
    rounded = [round(each, 1) for each in (found["requests"], found["duration_s"], *lengths)]
    assert (*rounded, *peaks) == STATISTICS[name]
    assert found["skipped_rows"] == 0
    if name in HITS:
        curve = {point["capacity_blocks"]: point["hit_ratio"] for point in found["hit_curve"]}
        ratios = [*(curve[capacity] for capacity in CAPACITIES), found["reuse_share"]]
        assert (found["block_tokens"], *(round(ratio * 1e4) for ratio in ratios)) == HITS[name]
    else:
        assert found["reuse_share"] is None
