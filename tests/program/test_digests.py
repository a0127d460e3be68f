"""The digests in tests/data/halo_digests.json were computed with AMReX 26.10."""

from support import DIGEST_ROWS, OUR_VARIANTS, ProgramTest, digest_config

SMALL_ROWS = [row for row in DIGEST_ROWS if not row["name"].startswith("big-")]


class Digests(ProgramTest):
    def check(self, rows, ranks, **parameters):
        records = self.run_config(digest_config(rows, **parameters), "--check", ranks=ranks).records
        self.assertEqual([record["variant"] for record in records], OUR_VARIANTS * len(rows))
        self.assertEqual({record["ranks"] for record in records}, {ranks})
        self.assert_digests(records, rows)

    def test_every_row_on_one_to_four_ranks(self):
        for ranks in (1, 2, 3, 4):
            with self.subTest(ranks=ranks):
                self.check(DIGEST_ROWS, ranks)

    def test_without_padding(self):
        self.check(SMALL_ROWS, 2, padding=False)

    def test_more_ranks_than_boxes(self):
        """ECP-copa/Cabana#456 failed only at 8 ranks."""
        names = ("slab-many-boxes-dst-ghosts", "two-boxes-neighbours-on-both-sides")
        for ranks in (5, 8):
            with self.subTest(ranks=ranks):
                self.check([row for row in DIGEST_ROWS if row["name"] in names], ranks)
