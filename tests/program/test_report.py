"""Several machines side by side, CSV and plots."""

import copy
import csv
import io
import json
from xml.etree import ElementTree

from support import ROOT, ProgramTest, column, halo, python_with, table_rows, with_times

STORED = ROOT / "results/epyc-2-cores"
QUOKKA = ROOT / "tests/data/quokka-0.3.json"
NAMES = ["=1+1", "a|b", 'x\n"y",z', "<b>$a_$</b>", " @SUM(A1)", "-2"]


def awkward_config():
    return halo(variants=["fill"], cases=[{"name": name} for name in NAMES])


def write_differing_runs(test):
    """For each fact, two files that differ in it alone, and the values that it has in them."""
    result = test.run_config(halo(variants=["fill"]), "--out", "base.json").result
    for fact, values, labels in [
        ("threads", [1, 2], ["1", "2"]),
        ("environment", [{"OMP_PLACES": "cores"}, {"OMP_PLACES": "sockets"}], ["cores", "sockets"]),
        ("peer", ["AMReX 25.01", "AMReX 26.10"], ["25.01", "26.10"]),
    ]:
        files = []
        for factor, value in zip((1, 3), values, strict=True):
            run = with_times(result, [factor])
            run["context"][fact] = value
            files.append(test.write(f"{fact}/{factor}.json", run))
        yield fact, files, labels


class Report(ProgramTest):
    def test_machines_and_published_figures_stand_side_by_side(self):
        ours = json.loads((ROOT / "tests/data/perlmutter-0.3.json").read_text())
        other = copy.deepcopy(ours)
        other["context"]["device"] = "Other|GPU"
        other["results"][0]["seconds_per_call"]["median"] = 42e-6
        files = [self.write("a.json", ours), self.write("b.json", other)]
        text = self.call("report", ROOT / "results/published", *files).stdout
        headers, fill, *_ = table_rows(text.split("\n## ")[0])
        self.assertEqual(headers[4:], ["1: AMD EPYC", r"2: Other\|GPU", "3: published, not ours"])
        self.assertEqual((fill[2], fill[5], fill[6]), ("fill", "42.0 µs", "83.5 µs"))

    def test_other_work_is_not_set_beside_a_published_figure(self):
        text = self.call(
            "report",
            ROOT / "tests/data/perlmutter-dense-0.3.json",
            STORED / "manifold.json",
            ROOT / "results/published",
        ).stdout
        self.assertNotIn("Side by side", text)

    def test_the_machine_is_described_once(self):
        text = self.call("report", STORED / "exaepi.json").stdout
        self.assertEqual((text.count("### "), text.count("Run on a CPU")), (2, 1))

    def test_runs_that_differ_are_told_apart(self):
        for fact, files, labels in write_differing_runs(self):
            headers, row, *_ = table_rows(self.call("report", *files).stdout)
            self.assertEqual(row[-2:], ["1.00 ms", "3.00 ms"], fact)
            text = self.call("report", *files, "--format", "csv").stdout
            rows = csv.DictReader(io.StringIO(text))
            for header, row, label in zip(headers[-2:], rows, labels, strict=True):
                self.assertIn(label, header)
                self.assertIn(label, row[fact])

    def test_the_hidden_files_of_macos_are_no_results(self):
        self.write("runs/r.json", (QUOKKA).read_text())
        table = self.call("report", "runs").stdout
        self.write("runs/._r.json", b"\0\5\26\7Mac OS X")
        self.assertEqual(self.call("report", "runs").stdout, table)

    def test_csv_holds_the_figures_and_keeps_names_as_text(self):
        outcome = self.run_config(awkward_config())
        self.assertEqual(len(column(outcome.stdout, "Case")), len(NAMES))
        text = self.call(
            "report", "results/runs", ROOT / "results/published/mi250x.json", "--format", "csv"
        ).stdout
        rows = list(csv.DictReader(io.StringIO(text), strict=True))
        self.assertEqual(
            [row["case"] for row in rows[:6]], ["'=1+1", *NAMES[1:4], "' @SUM(A1)", "'-2"]
        )
        for row, record in zip(rows[:6], outcome.records, strict=True):
            self.assertEqual(float(row["median_seconds"]), record["seconds_per_call"]["median"])
            self.assertEqual((row["digest"], row["case.n_cell"]), ("0x" + record["digest"], "8"))
        self.assertEqual((rows[6]["median_seconds"], rows[6]["printed"]), ("", "0.05021"))
        self.assertIn("Sinn", rows[6]["published"])

    def test_a_result_saved_again_by_an_editor_reads_the_same(self):
        path = QUOKKA
        text = json.dumps(json.loads(path.read_text()), indent=2).replace("\n", "\r\n")
        again = self.call("report", self.write("r.json", "\ufeff" + text)).stdout
        self.assertEqual(again, self.call("report", path).stdout)


class Plots(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.python = python_with("matplotlib")

    def plot(self, *arguments, status=0):
        self.program = self.python
        outcome = self.call(ROOT / "bench/plot/halobench_plot.py", *arguments, status=status)
        del self.program
        return outcome

    def texts(self, *arguments):
        self.plot(*arguments, "--out", "p.svg", "--force")
        picture = ElementTree.parse(self.folder / "p.svg")
        return [text.text for text in picture.iter("{http://www.w3.org/2000/svg}text")]

    def test_the_view_suits_the_results(self):
        self.assertLessEqual(
            {"n_tri", "pooled", "1 ms", "Time per call"}, set(self.texts(STORED / "manifold.json"))
        )
        for ranks in (1, 2):
            self.run_config(halo(variants=["fill"], scaling="weak"), ranks=ranks)
        self.assertLessEqual({"Ranks", "1", "2", "fill"}, set(self.texts("results/runs")))

    def test_settings_are_drawn_as_a_ranking(self):
        config = halo(variants=["fill", "sum_gather"], name="mine", max_grid_size=4)
        sizes = ",".join(f"{x}x{y}x8" for x in range(1, 6) for y in range(1, 6))
        result = self.run_config(config, "--axis", f"max_grid_size={sizes}").result
        self.write("run.json", with_times(result, range(52, 0, -1)))
        texts = self.texts("run.json")
        rows = [text for text in texts if text.startswith("max_grid_size=")]
        self.assertEqual(len(rows), 2 * 11)
        self.assertEqual((rows[0], rows[10]), ("max_grid_size=5x5x8", "max_grid_size=4 (yours)"))
        self.assertIn("fill on mine: the best of 26", texts)

    def test_runs_that_differ_get_bars_of_their_own(self):
        for fact, _, labels in write_differing_runs(self):
            self.write(f"{fact}/._1.json", b"\0\5")
            legend = [text for text in self.texts(fact) if text.startswith("fill, ")]
            self.assertEqual(len(legend), 2, fact)
            for text, label in zip(legend, labels, strict=True):
                self.assertTrue(text.endswith(label), text)

    def test_a_cube_is_labelled_by_its_side(self):
        self.run_config(halo(variants=["fill"], n_cell=32, axes={"max_grid_size": [8, 16]}))
        texts = set(self.texts("results/runs"))
        self.assertLessEqual({"max_grid_size", "8", "16"}, texts)

    def test_help_needs_no_matplotlib(self):
        self.program = self.python
        bare = ["-I", "-S", ROOT / "bench/plot/halobench_plot.py"]
        self.assertIn("--view", self.call(*bare, "--help").stdout)
        outcome = self.call(*bare, QUOKKA, "--out", "p.png", status=2)
        self.assert_refusal(outcome, "matplotlib")

    def test_names_stay_text(self):
        self.run_config(awkward_config())
        self.assertLessEqual({"=1+1", "<b>$a_$</b>"}, set(self.texts("results/runs")))

    def test_png_and_refusals(self):
        self.plot(QUOKKA, "--out", "p.png")
        self.assertEqual((self.folder / "p.png").read_bytes()[1:4], b"PNG")
        for arguments, word in [
            ([QUOKKA, "--out", "p.png"], "--force"),
            ([self.write("odd.json", "{"), "--out", "q.png"], "odd.json"),
            ([ROOT / "results/published", "--out", "q.png"], "no timed record"),
            ([QUOKKA, "--out", "q.png", "--view", "scaling"], "--view variants"),
        ]:
            self.assert_refusal(self.plot(*arguments, status=2), word)
