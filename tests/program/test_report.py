"""Several machines side by side, CSV and plots."""

import copy
import csv
import io
import json
from xml.etree import ElementTree

from support import ROOT, ProgramTest, column, halo, python_with, table_rows

STORED = ROOT / "results/epyc-2-cores"
NAMES = ["=1+1", "a|b", 'x\n"y",z', "<b>$a_$</b>", " @SUM(A1)", "-2"]


def awkward_config():
    return halo(variants=["fill"], cases=[{"name": name} for name in NAMES])


class Report(ProgramTest):
    def test_machines_and_published_figures_stand_side_by_side(self):
        ours = json.loads((STORED / "perlmutter.json").read_text())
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
            STORED / "perlmutter-dense.json",
            STORED / "manifold.json",
            ROOT / "results/published",
        ).stdout
        self.assertNotIn("Side by side", text)

    def test_each_table_has_its_line_of_context(self):
        text = self.call("report", STORED / "exaepi.json").stdout
        self.assertEqual(text.count("|\n\n- Run on a CPU"), 2)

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
        path = STORED / "quokka.json"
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

    def test_names_stay_text(self):
        self.run_config(awkward_config())
        self.assertLessEqual({"=1+1", "<b>$a_$</b>"}, set(self.texts("results/runs")))

    def test_png_and_refusals(self):
        self.plot(STORED / "quokka.json", "--out", "p.png")
        self.assertEqual((self.folder / "p.png").read_bytes()[1:4], b"PNG")
        for arguments, word in [
            ([STORED / "quokka.json", "--out", "p.png"], "--force"),
            ([self.write("odd.json", "{"), "--out", "q.png"], "odd.json"),
            ([ROOT / "results/published", "--out", "q.png"], "no timed record"),
            ([STORED / "quokka.json", "--out", "q.png", "--view", "scaling"], "--view variants"),
        ]:
            self.assert_refusal(self.plot(*arguments, status=2), word)
