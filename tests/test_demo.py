import subprocess
import sys

from tests.support.needs import ROOT


def test_the_demo_catches_its_regression(tmp_path):
    demo = [sys.executable, ROOT / "examples/demo.py", tmp_path / "demo"]
    finished = subprocess.run(demo, capture_output=True, text=True, check=True)
    assert finished.stdout.count("FAIL: support regressed: 100.00 -> 80.00") == 2
    assert "FAIL: orders regressed" in finished.stdout
    assert 'lookup_order({"order": "B-42"}) is skipped' in finished.stdout
    assert "is skipped" in (tmp_path / "demo/rag_agent/report.html").read_text()
    assert finished.stdout.rstrip().endswith("serve")
