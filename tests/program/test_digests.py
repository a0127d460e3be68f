"""The digests in tests/data were computed with AMReX 26.10."""

from support import DIGEST_ROWS, FIELD_ROWS, OUR_VARIANTS, ProgramTest, digest_config

SMALL_ROWS = [row for row in DIGEST_ROWS if not row["name"].startswith("big-")] + FIELD_ROWS


class Digests(ProgramTest):
    def check(self, rows, ranks, **parameters):
        records = self.run_config(digest_config(rows, **parameters), "--check", ranks=ranks).records
        self.assertEqual([record["variant"] for record in records], OUR_VARIANTS * len(rows))
        self.assertEqual({record["ranks"] for record in records}, {ranks})
        self.assert_digests(records, rows)

    def test_every_row_on_one_to_four_ranks(self):
        for ranks in (1, 2, 3, 4):
            with self.subTest(ranks=ranks):
                self.check(DIGEST_ROWS + FIELD_ROWS, ranks)

    def test_without_padding(self):
        self.check(SMALL_ROWS, 2, padding=False)

    def test_on_borrowed_boxes(self):
        for ranks, transport in [(1, "auto"), (3, "auto"), (2, "datatype"), (2, "in_place")]:
            borrowing = digest_config(SMALL_ROWS, borrowed=True, transport=transport)
            status = 1 if transport == "in_place" else 0  # as it skips every variant
            records = self.run_config(borrowing, "--check", ranks=ranks, status=status).records
            ran = [one for one in records if one["status"] == "ok"]
            expected = {"auto": set(OUR_VARIANTS), "datatype": {"fill", "fill_sync"}}
            self.assertEqual({one["variant"] for one in ran}, expected.get(transport, set()))
            self.assert_digests(ran, SMALL_ROWS)

    def test_more_ranks_than_boxes(self):
        """ECP-copa/Cabana#456 failed only at 8 ranks."""
        names = ("slab-many-boxes-dst-ghosts", "two-boxes-neighbours-on-both-sides")
        for ranks in (5, 8):
            with self.subTest(ranks=ranks):
                self.check([row for row in DIGEST_ROWS if row["name"] in names], ranks)
