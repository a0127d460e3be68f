"""--profile, --trace and --once, and the profiler as a Kokkos tool."""

import json
import re

from support import BUILD, ProgramTest, halo, table_rows

TOOL = {"KOKKOS_TOOLS_LIBS": str(BUILD / "libhalobench_profiler.so")}
TINY = {"calls": 4, "max_seconds": 0.001}
EVERY_KIND = [
    {"kind": "halo", "n_cell": 8, "nodal": True},
    {"kind": "deposit", "n_cell": 16},
    {"kind": "particle_mesh", "n_cell": 8, "particles": 100},
    {"kind": "yee_current", "n_cell": 8},
    {"kind": "vectors", "n_tri": 64},
    {"kind": "binning", "communities": 2},
    {"kind": "assignment", "communities": 2},
    {"kind": "ghost_layout", "groups": 2},
    {"kind": "planning", "box_count": 4},
]


def tables(markdown):
    """Each table's rows by name, as dictionaries, keyed by its third header."""
    found = {}
    for text in markdown.split("\n\n"):
        if text.startswith("| Name"):
            headers, *rows = table_rows(text)
            rows = {row[0]: dict(zip(headers, row, strict=True)) for row in rows}
            found.setdefault(headers[2], {}).update(rows)
    return found


def seconds(cell):
    number, unit = cell.split()
    return float(number) * {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1}[unit]


class Profile(ProgramTest):
    def test_times_add_up_and_memory_is_found(self):
        config = halo(n_cell=32, max_grid_size=16, variants=["fill"], transport="staged")
        outcome = self.run_config(config, "--profile", ranks=2)
        record = outcome.records[0]
        self.assertEqual(record["calls"], 3)
        regions = {region["name"]: region for region in record["profile"]["regions"]}
        call = regions[f"halo/{record['case']['name']}/fill"]
        parts = [
            regions[f"halobench::halo::{name}"]
            for name in ("pack", "send", "copy", "wait", "unpack")
        ]
        self.assertEqual({region["calls"] for region in [call, *parts]}, {3})
        # Messages are unpacked within the wait, as they arrive.
        inside = sum(part["inclusive"]["mean"] for part in parts[:-1])
        self.assertAlmostEqual(call["inclusive"]["mean"], call["exclusive"]["mean"] + inside, 9)
        for times in (call["inclusive"], call["exclusive"]):
            self.assertTrue(0 < times["min"] <= times["mean"] <= times["max"])
        field = next(row for row in record["profile"]["memory"] if row["name"] == "set_up")
        self.assertGreaterEqual(field["peak_bytes"], 4 * 20**3 * 8)
        self.assertEqual(field["allocations"], field["frees"])
        self.assertEqual(set(tables(outcome.stdout)), {"Excl. Min", "Incl. Min", "Nfree"})
        self.assertEqual(self.call("report", "results/runs").stdout, outcome.stdout)

    def test_every_kind_can_be_profiled_or_called_once(self):
        config = {"benchmarks": [kind | TINY for kind in EVERY_KIND]}
        for record in self.run_config(config, "--profile").records:
            if record["status"] != "skipped":
                self.assertGreater(len(record["profile"]["regions"]), 2, record["variant"])
        outcome = self.run_config(
            config, "--once", "--skip", "halo/.*/(sum_[oad]|fill)", environment=TOOL
        )
        self.assertFalse(any("seconds_per_call" in record for record in outcome.records))

        chosen = "halo.*gather|deposit.*adaptive|mesh.*atomic|binning.*stable"
        trace = TOOL | {"HALOBENCH_TRACE": "t.json"}
        self.run_config(config, "--once", "--only", chosen, environment=trace)
        names = [
            event["name"]
            for event in json.loads((self.folder / "t.json").read_text())["traceEvents"]
        ]
        for name in ("halo::gather", "deposit::adaptive", "mesh", "binning"):
            self.assertEqual(names.count("halobench::" + name), 1, name)
        self.assertNotIn("halobench::machine::probe", names)

    def test_a_trace_has_a_track_for_each_rank_with_nested_events(self):
        config = halo(variants=["sum_gather"], max_grid_size=4, name='a"b\n')
        self.run_config(config, "--trace", "trace.json", ranks=3)
        events = json.loads((self.folder / "trace.json").read_text())["traceEvents"]
        tracks = {event["pid"]: event["args"]["name"] for event in events if event["ph"] == "M"}
        self.assertEqual(tracks, {0: "rank 0", 1: "rank 1", 2: "rank 2"})
        for rank in tracks:
            calls, kernels = (
                [event for event in events if event["pid"] == rank and event["name"] == name]
                for name in ('halo/a"b\n/sum_gather', "halobench::halo::send")
            )
            self.assertEqual(len(calls), 3)
            for call, kernel in zip(calls, kernels, strict=True):
                self.assertTrue(
                    call["ts"] <= kernel["ts"] <= call["ts"] + call["dur"] - kernel["dur"]
                )
        refusal = self.run_config(config, "--trace", "trace.json", status=2)
        self.assertIn("it exists", refusal.messages[0])

    def test_a_users_tool_sees_the_profiled_calls_too(self):
        outcome = self.run_config(halo(variants=["fill"], name="a"), "--profile", environment=TOOL)
        theirs, ours = outcome.stdout.split("## config.json")
        self.assertEqual(tables(ours)["Incl. Min"]["halo/a/fill"]["NCalls"], "3")
        self.assertIn("set_up", tables(theirs)["Nfree"])
        self.assertIn("a Kokkos tool is loaded", ours)


class Tool(ProgramTest):
    program = BUILD / "tests/small_program"

    def test_any_kokkos_program_gets_the_tables(self):
        output = self.call(ranks=2, environment=TOOL).stdout
        self.assertEqual(output.count("## Profile"), 1)
        found = tables(output)
        exclusive, inclusive, memory = found["Excl. Min"], found["Incl. Min"], found["Nfree"]
        calls = {
            name: exclusive[name]["NCalls"]
            for name in ("main", "step", r"fill\|ones", "sum", "nap")
        }
        self.assertEqual(list(calls.values()), ["1", "3", "3", "3", "2"])
        self.assertTrue(any(name.startswith("Kokkos::deep_copy") for name in exclusive))
        self.assertEqual(next(iter(inclusive)), "main")

        nap = inclusive["nap"]  # on one rank of two, and within itself
        self.assertEqual(
            (nap["Incl. Min"], nap["Incl. Max"]), ("0 ns", exclusive["nap"]["Excl. Max"])
        )
        self.assertGreaterEqual(seconds(nap["Incl. Max"]), 0.04)
        self.assertAlmostEqual(seconds(nap["Incl. Avg"]) / seconds(nap["Incl. Max"]), 0.5, 1)

        self.assertEqual(inclusive["last two steps"]["NCalls"], "1")

        step = memory["step"]
        self.assertEqual(step["MaxMem"][:3], "4.0")
        self.assertGreaterEqual(int(step["Nfree"]), 3)
        self.assertRegex(memory["main"]["MaxMem"], r"16\.\d MB")

    def test_the_other_row_adds_up_each_ranks_own_times(self):
        """Each rank naps in half of the small regions, so neither's sum is near zero."""
        other = tables(self.call("many", ranks=2, environment=TOOL).stdout)["Excl. Min"]["Other"]
        self.assertGreaterEqual(seconds(other["Excl. Min"]), 0.02)

    def test_ranks_report_alone_if_mpi_ends_first(self):
        output = self.call("early", ranks=2, environment=TOOL | {"HALOBENCH_TRACE": "t"}).stdout
        self.assertEqual(sorted(re.findall(r"## Profile\.(\d)", output)), ["0", "1"])
        self.assertEqual(sorted(file.name for file in self.folder.iterdir()), ["t.0", "t.1"])

    def test_ranks_report_alone_if_kokkos_starts_first(self):
        self.call("late", ranks=2, environment=TOOL | {"HALOBENCH_TRACE": "t"})
        traces = {file.name: file.read_text() for file in self.folder.iterdir()}
        naps = {name: '"nap"' in text for name, text in traces.items()}
        self.assertEqual(naps, {"t.0": True, "t.1": False})
