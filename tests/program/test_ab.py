"""ab, on programs whose times are known, and on a real slowdown."""

import json
import shlex
import sys

from support import BUILD, ProgramTest, column, halo, with_times

# It stands in for a build. Its n-th run saves NAME-n.json, or the last such file, cut to --only.
STAND_IN = f"""#!{sys.executable}
import json, pathlib, re, sys
name, words = pathlib.Path(sys.argv[0]).name, sys.argv
with open("order", "a") as order:
    order.write(name + " ")
runs = sorted(pathlib.Path().glob(name + "-*.json"))
run = runs[min(open("order").read().split().count(name), len(runs)) - 1]
result = json.loads(run.read_text()) or sys.exit("halobench: it fell")
only = "|".join(words[at + 1] for at, word in enumerate(words) if word == "--only")
result["results"] = [
    one for one in result["results"] if re.search(only, "halo/a (1)/" + one["variant"])
]
out = pathlib.Path(words[words.index("--out") + 1])
out.parent.mkdir(exist_ok=True)
out.write_text(json.dumps(result))
"""


class Ab(ProgramTest):
    def setUp(self):
        super().setUp()
        config = halo(name="a (1)", variants=["fill", "sum_gather"])
        self.result = self.run_config(config, "--out", "base.json").result

    def write_program(self, name, text):
        (self.folder / self.write(name, text)).chmod(0o755)

    def stand_in(self, name, factors_by_run):
        self.write_program(name, STAND_IN)
        for run, factors in enumerate(factors_by_run):
            self.write(f"{name}-{run:02}.json", with_times(self.result, factors) if factors else {})

    def ab(self, *more, status=0, **options):
        words = ["ab", "./old", "./new", "--config", "config.json", "--out", "ab", *more]
        return self.call(*words, "--launcher", "mpirun", status=status, **options)

    def test_they_take_turns_until_each_row_is_settled(self):
        drift = [1.3 ** (run % 5) for run in range(40)]
        noise = [1.12, 0.88, 1.08, 0.92] + [1] * 36
        self.stand_in("old", [[speed, speed] for speed in drift])
        self.stand_in("new", [[1.1 * s, s * n] for s, n in zip(drift, noise, strict=True)])
        table = self.ab(status=1).stdout
        self.assertEqual(column(table, "Verdict"), ["slower", "same"])
        self.assertEqual(column(table, "New / old"), ["1.10×", "1.00×"])
        self.assertEqual((self.folder / "ab/table.md").read_text(), table)
        self.assertEqual((self.folder / "order").read_text()[:23], "old new new old old new")
        rows = [
            len(json.loads(run.read_text())["results"])
            for run in sorted((self.folder / "ab/new").iterdir())
        ]
        self.assertEqual(rows, [2] * 6 + [1] * 4)
        self.assert_refusal(self.ab(status=2), "earlier runs")

    def test_the_time_limit_leaves_a_row_unclear(self):
        self.stand_in("old", [[1, 1]])
        self.stand_in("new", [[1, 1.1]])
        self.write_program("old", STAND_IN + "import time; time.sleep(1)")
        table = self.ab("--time-limit", "1").stdout
        self.assertEqual(column(table, "Verdict"), ["unclear"] * 2)
        self.assertEqual((self.folder / "order").read_text(), "old new ")

    def test_a_program_that_fails_is_no_pass(self):
        self.stand_in("old", [[1, 1]])
        self.assert_refusal(self.ab(status=2), "./new", "no such program")
        self.stand_in("new", [[1, 1], [1, 1], None])
        self.assertRegex(self.ab(status=1).stdout, r"\*\*Failed:\*\* ./new: .*it fell")

    def test_a_tool_that_delays_each_kernel_is_slower(self):
        program = shlex.quote(str(self.program))
        tool = shlex.quote(str(BUILD / "tests/libsleeping_tool.so"))
        self.write_program("old", f'#!/bin/sh\nexec {program} "$@"\n')
        self.write_program("new", f'#!/bin/sh\nKOKKOS_TOOLS_LIBS={tool} exec {program} "$@"\n')
        self.write("config.json", halo(n_cell=16, max_grid_size=8, variants=["fill"], calls=9))
        table = self.ab("--kokkos-num-threads=1", status=1).stdout
        self.assertEqual(column(table, "Verdict"), ["slower"])
