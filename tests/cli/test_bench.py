import json

from splitface_gui.bench.networks import check
from splitface_gui.workspace.requests import Setup


def test_bench_reports_each_part_that_was_asked_for(splitface, analyzer):
    status, output, _ = splitface("bench", "--only", "launch", "stream", "--seconds", "1", "--format", "json")
    results = json.loads(output)
    assert status == 0 and list(results) == ["system", "stream", "launch"]
    assert 0 < results["launch"]["window_s"] <= results["launch"]["first_reading_s"]
    assert 0 < results["stream"]["frame_to_screen"]["median_ms"] <= results["stream"]["frame_to_screen"]["p95_ms"]


def test_the_self_check_compares_the_torch_runtime_with_the_cpus():
    figures = check(Setup(device="cpu"), 0)
    assert figures["agrees"] and figures["runtime"] == "CPU fp32" and 0 < figures["mean_off_cpu_int8"] < 0.02
