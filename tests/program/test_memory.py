"""The vectors, binning and assignment kinds."""

from support import ROOT, ProgramTest, column, table_rows, with_times

MASK = 2**64 - 1
DESIGNS = [
    "mirrored",
    "managed",
    "managed_mirrored",
    "managed_advised",
    "managed_custom",
    "pinned",
    "pooled",
]


def config(kind, **parameters):
    return {"benchmarks": [{"kind": kind, "calls": 3, "max_seconds": 0.001} | parameters]}


def h(*words):
    state = 0
    for word in words:
        z = ((state ^ word) + 0x9E3779B97F4A7C15) & MASK
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & MASK
        z = (z ^ z >> 27) * 0x94D049BB133111EB & MASK
        state = z ^ z >> 31
    return state


def work(agent, communities):
    home = agent // 2000
    return home if h(agent, 1) % 4 == 0 else (home + h(agent, 2) % 17 - 8) % communities


def digest(rows):
    return f"{sum(h(index, *row) for index, row in enumerate(rows)) & MASK:016x}"


def serial_assignment(communities):
    room = [[3 + h(c, 8 + s) % 5 for s in range(4)] for c in range(communities)]
    for agent in range(2000 * communities):
        places = room[work(agent, communities)]
        schools = [school for school in range(4) if places[school]]
        if h(agent, 0) % 1000 >= 586:
            yield 0, 0
        elif h(agent, 3) % 2 == 0 and schools:
            school = schools[h(agent, 4) % len(schools)]
            places[school] -= 1
            yield school + 1, school + 1
        else:
            yield 0, 6 + h(agent, 5) % 58


class MemoryTest(ProgramTest):
    def ran(self, outcome):
        """The records, less the managed ones of a build that has none. All must be ok."""
        has_managed = outcome.result["context"]["managed_memory"]["built"]
        for record in outcome.records:
            if has_managed or "managed" not in record["variant"]:
                self.assertEqual(record["status"], "ok", record)
            else:
                self.assertIn("HALOBENCH_MANAGED_MEMORY=OFF", record["reason"])
        return [record for record in outcome.records if record["status"] == "ok"]


class Vectors(MemoryTest):
    def test_every_design_gives_one_digest_at_each_size(self):
        sizes = [0, 1, 63, 512, 5000, 70000]
        records = self.ran(self.run_config(config("vectors", axes={"n_tri": sizes}), "--check"))
        pairs = {(record["case"]["n_tri"], record["digest"]) for record in records}
        self.assertEqual((len(pairs), len({digest for _, digest in pairs})), (6, 6))

    def test_each_switch_keeps_the_digest(self):
        switches = {name: [False, True] for name in ("fill", "advice", "prefetch", "by_size")}
        records = self.ran(self.run_config(config("vectors", n_tri=300, axes=switches), "--check"))
        self.assertEqual(len({record["digest"] for record in records}), 1)

    def test_pooled_allocates_nothing_once_warm_and_copies_less(self):
        outcome = self.run_config(config("vectors", n_tri=20000, by_size=False))
        records = {record["variant"]: record for record in self.ran(outcome)}
        mirrored, pooled = records["mirrored"], records["pooled"]
        self.assertGreater(mirrored["warm_allocations"], 90)
        self.assertGreater(pooled["cold_allocations"], 0)
        self.assertEqual(pooled["warm_allocations"], 0)
        self.assertTrue(1 <= pooled["pool_over_peak"] <= 1.5)
        self.assertTrue(
            92 * 20000 < pooled["warm_bytes_copied"] < mirrored["warm_bytes_copied"] / 3
        )
        self.assertEqual(records["pinned"]["warm_bytes_copied"], 0)
        self.assertGreater(mirrored["cold_page_faults"], 0)
        self.assertGreater(mirrored["warm_peak_resident_bytes"], 48 * 20000)
        has_gpu = outcome.result["context"]["gpus"] > 0
        self.assertEqual("nothing migrates" in outcome.stdout, not has_gpu)

    def test_manifold_has_a_row_a_size_and_names_the_crossover(self):
        outcome = self.call(
            "--config", "manifold", "--only", "=(512|2048|8192)/", "--set", "calls=2"
        )
        ran = {record["variant"] for record in self.ran(outcome)}
        result = outcome.result | {"results": self.ran(outcome)}
        factors = [
            record["case"]["n_tri"] * 1e-3 if record["variant"] == "pinned" else 4
            for record in result["results"]
        ]
        table = self.report(with_times(result, factors), "--columns", "all")
        header, *rows = table_rows(table)[:4]
        self.assertEqual(
            header, ["Case", *(one for one in DESIGNS[:-1] if one in ran), "pooled (ours)"]
        )
        self.assertEqual([row[0] for row in rows], ["n_tri=512", "n_tri=2048", "n_tri=8192"])
        self.assertEqual([row[-2] for row in rows], ["512 µs", "2.05 ms", "8.19 ms"])
        self.assertIn(
            "Crossover of pinned against mirrored: faster, then slower from n_tri=8192.", table
        )
        self.assertIn("Serial crossover", table)

    def test_the_published_table_prints_as_published(self):
        rows = table_rows(self.call("report", ROOT / "results/published/manifold.json").stdout)
        self.assertEqual(
            rows[0][1:], ["pair", "universal", "host + universal", "advised", "custom"]
        )
        self.assertEqual(rows[1], ["n_tri=512", "3.96", "12.4", "8.69", "7.58", "2.85"])
        self.assertEqual(rows[8], ["n_tri=8388608", "", "", "5854", "3819", "5032"])

    def test_managed_memory_must_fit_the_device_unless_oversubscribed(self):
        for kind, variant in [("vectors", "managed"), ("assignment", "managed_serial")]:
            both = config(kind, variants=[variant], axes={"oversubscribe": [False, True]})
            charged = column(self.run_config(both, "--dry-run").stdout, "Memory / rank")
            self.assertEqual([amount == "0 B" for amount in charged], [False, True])


class Agents(MemoryTest):
    def test_exact_and_stable_give_the_serial_result_on_any_threads(self):
        order = sorted(range(6000), key=lambda agent: work(agent, 3))
        expected = {"assignment": digest(serial_assignment(9)), "binning": digest(zip(order))}
        both = config("assignment", communities=9)
        both["benchmarks"] += config("binning", communities=3, key="work")["benchmarks"]
        for threads in "123":
            outcome = self.run_config(both, "--check", environment={"OMP_NUM_THREADS": threads})
            for record in self.ran(outcome):
                is_serial = record["digest"] == expected[record["kind"]]
                self.assertTrue(is_serial or record["variant"] in ("racy", "ticket"), record)
                self.assertEqual("finding" in record, record["agents_that_differ"] > 0)
                self.assertTrue(is_serial or "finding" in record)

    def test_a_different_result_of_a_racing_variant_is_its_finding(self):
        """The last of three threads meets some communities long before the first does."""
        racing = config("assignment", communities=200, repeats=40, variants=["ticket", "exact"])
        outcome = self.run_config(racing, environment={"OMP_NUM_THREADS": "3"})
        ticket, exact = self.ran(outcome)
        self.assertEqual((ticket["quota_excess"], exact["distinct_results"]), (0, 1))
        self.assertIn("seconds_per_call", ticket)
        self.assertGreater(ticket["agents_that_differ"], 0)
        self.assertIn("**Finding:** ticket", outcome.stdout)
        self.assertEqual(column(outcome.stdout, "Agents that differ")[1], "0")

    def test_empty_bins_one_giant_bin_and_zero_quotas(self):
        sizes = [(5, 0), (1000, 7), (50000, 20000), (1, 50000)]
        cases = [{"communities": bins, "agents": agents} for bins, agents in sizes]
        both = config("assignment", cases=[*cases, {"communities": 9, "max_quota": 0}])
        keys = {"key": ["home", "work", "random"]}
        both["benchmarks"] += config("binning", cases=cases, axes=keys)["benchmarks"]
        records = self.ran(self.run_config(both))
        without_places = {one["digest"] for one in records if one["case"].get("max_quota") == 0}
        workgroups = ((0, (6 + h(i, 5) % 58) * (h(i, 0) % 1000 < 586)) for i in range(18000))
        self.assertEqual(without_places, {digest(workgroups)})

    def test_exaepi_prints_both_tables(self):
        outcome = self.call("--config", "exaepi", "--set", "communities=10", "--set", "calls=2")
        self.assertEqual({one["kind"] for one in self.ran(outcome)}, {"binning", "assignment"})
        for header in ["Picks that differ", "Quota excess", "Distinct results"]:
            self.assertIn(header, outcome.stdout)

    def test_too_many_agents_are_refused(self):
        self.assert_refusal(
            self.run_config(config("binning", communities=2e6), status=2), "communities"
        )
