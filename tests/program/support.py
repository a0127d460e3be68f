"""Runs the built program as a user would, in a scratch folder."""

import copy
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HALOBENCH_BUILD", ROOT / "build/cpu"))
MPIEXEC = os.environ.get("MPIEXEC", "mpiexec")
DIGEST_ROWS = json.loads((ROOT / "tests/data/halo_digests.json").read_text())
FIELD_ROWS = json.loads((ROOT / "tests/data/field_digests.json").read_text())
CACHE = dict(
    re.findall(r"^([\w-]+):\w+=(.+)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
)
HAS_AMREX = CACHE["HALOBENCH_AMREX"] == "ON" and not CACHE["AMReX_DIR"].endswith("NOTFOUND")
OUR_VARIANTS = ["fill", "fill_sync", "sum_old", "sum_atomic", "sum_deterministic", "sum_gather"]


def halo(**parameters):
    """A config with one small halo benchmark."""
    small = {"kind": "halo", "n_cell": 8, "calls": 3, "max_seconds": 0.001}
    return {"benchmarks": [small | parameters]}


def faulty(**parameters):
    """A config for the variants of faulty_variants.cpp."""
    return halo(n_cell=16, max_grid_size=8, nghost=1, **parameters)


def digest_config(rows, **parameters):
    cases = [row["case"] | {"name": row["name"]} for row in rows]
    return {"benchmarks": [{"kind": "halo", "cases": cases} | parameters]}


def with_times(result, factors, spread=0.01):
    """The same records as on a quiet machine, whose times are a millisecond times each factor."""
    result = copy.deepcopy(result)
    result["context"]["warnings"] = []
    for record, factor in zip(result["results"], factors, strict=True):
        for key in ("busy", "speed_up", "speed_up_over_peer"):
            record.pop(key, None)
        median = 1e-3 * factor
        record["seconds_per_call"] |= {
            "median": median,
            "min": median * (1 - 2 * spread),
            "lower_quartile": median * (1 - spread),
            "upper_quartile": median * (1 + spread),
            "spread": spread,
            "sample_count": 1000,
        }
    return result


def python_with(module):
    for python in filter(shutil.which, (sys.executable, "/usr/bin/python3")):
        probe = subprocess.run([python, "-c", f"import {module}"], capture_output=True, check=False)
        if probe.returncode == 0:
            return python
    raise unittest.SkipTest(f"{module} is not installed; scripts/test installs it")


def table_rows(markdown):
    """The cells of every table row but the rules."""
    lines = [line for line in markdown.splitlines() if line.startswith("|") and "---" not in line]
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


def column(markdown, header):
    headers, *rows = table_rows(markdown)
    return [row[headers.index(header)] for row in rows]


@dataclass
class Outcome:
    status: int
    stdout: str
    stderr: str
    result: dict | None

    @property
    def records(self):
        return self.result["results"]

    @property
    def messages(self):
        return [line for line in self.stderr.splitlines() if line.startswith("halobench: ")]


class ProgramTest(unittest.TestCase):
    program = BUILD / "halobench"

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name, content):
        if isinstance(content, (dict, list)):
            content = json.dumps(content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def call(self, *arguments, ranks=1, status=0, environment=None, **options):
        launcher = [MPIEXEC, "-n", str(ranks)] if ranks > 1 else []
        done = subprocess.run(
            [*launcher, self.program, *arguments],
            cwd=self.folder,
            env=os.environ | (environment or {}),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=300,
            check=False,
            **options,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        saved = re.search(r"^Saved (.*)$", done.stderr, re.MULTILINE)
        result = json.loads((self.folder / saved[1]).read_text()) if saved else None
        return Outcome(done.returncode, done.stdout, done.stderr, result)

    def run_config(self, config, *arguments, **options):
        return self.call("--config", self.write("config.json", config), *arguments, **options)

    def report(self, result, *arguments):
        return self.call("report", self.write("report.json", result), *arguments).stdout

    def assert_refusal(self, outcome, *words):
        """One message, holding all of `words`; no table and no result."""
        self.assertEqual(len(outcome.messages), 1, outcome.stderr)
        for word in words:
            self.assertIn(word, outcome.messages[0])
        self.assertEqual(outcome.stdout, "")
        self.assertFalse((self.folder / "results").exists())

    def assert_digests(self, records, rows):
        expected = {row["name"]: row for row in rows}
        for record in records:
            name = record["case"]["name"]
            self.assertEqual(
                (record["status"], record["digest"]),
                ("ok", expected[name][record["family"]]),
                f"{record['variant']} on {name}",
            )
