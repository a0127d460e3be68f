"""Sweeps through a real Slurm."""

import json
import os
import pty
import re
import shlex
import shutil
import subprocess
import unittest

from slurm_cluster import SEARCH_PATH, running_cluster
from support import column, faulty, halo
from sweep_support import AWKWARD, LauncherChecks, SweepTest, hanging_config, is_alive, wait_until

cluster = None


def setUpModule():
    global cluster
    if not all(shutil.which(name, path=SEARCH_PATH) for name in ("slurmctld", "slurmd", "srun")):
        raise unittest.SkipTest("Slurm is not installed; scripts/test installs it")
    cluster = unittest.enterModuleContext(running_cluster())


class InAnAllocation(LauncherChecks, SweepTest):
    launcher = "srun"

    def setUp(self):
        super().setUp()
        granted = cluster.call("salloc", "--no-shell", "--ntasks=4", "--gpus-per-node=4").stderr
        self.job = re.search(r"allocation (\d+)", granted)[1]
        self.addCleanup(cluster.call, "scancel", self.job)
        self.environment = cluster.environment | {"SLURM_JOB_ID": self.job}

    def test_a_cancelled_step_is_marked_with_slurms_words(self):
        sweep, _ = self.start_hanging_sweep()
        cluster.call("scancel", f"{self.job}.1")
        self.assertIn("CANCELLED", self.finish(sweep, ["stuck"]))

    def test_the_result_shows_how_each_site_binds_gpus(self):
        for binding, views in [("single:1", 4), ("none", 1)]:
            site = {
                "gpus_per_node": 4,
                "binding": ["--gpus-per-task=1", f"--gpu-bind={binding}"],
                "environment": {"HSA_XNACK": 1},
            }
            shutil.rmtree(self.folder / "out", ignore_errors=True)
            self.sweep(
                halo(ranks=4, variants=["fill"]), "--check", "--site", self.write("site.json", site)
            )
            context = self.result(4)["context"]
            visible = [rank.get("visible_gpus") for rank in context["placement"]]
            self.assertEqual(len(set(visible)), views, visible)
            self.assertEqual(context["environment"]["HSA_XNACK"], "1")

    def test_a_failed_step_shows_mpis_own_error(self):
        config = faulty(variants=["misuses_mpi"], ranks=2)
        table = self.sweep(config, "--check", status=1).stdout
        self.assertRegex(table, "the step of 2 ranks: .*(MPI_ERR_RANK|Invalid rank)")

    def test_the_shell_of_srun_pty_is_alone_and_what_it_launches_is_not(self):
        self.write("config.json", halo(variants=["fill"]))
        run = f"{shlex.quote(str(self.program))} --config config.json --check"
        script = f"""
            [ "$SLURM_PROCID" = 0 ] || exit 0
            exec >shell.log 2>&1
            {run} --out alone.json
            {run.replace(" --config", " sweep --ranks 2 --config")} --out out
            srun --overlap -n2 {shlex.quote(str(self.program))} --version >step.txt </dev/null
        """
        leader, follower = pty.openpty()
        self.addCleanup(os.close, leader)
        self.addCleanup(os.close, follower)
        subprocess.run(
            ["srun", "-n2", "--cpus-per-task=2", "--pty", "sh", "-c", script],
            cwd=self.folder,
            env=os.environ | self.environment,
            stdin=follower,
            stdout=follower,
            timeout=120,
            check=True,
        )
        alone = json.loads((self.folder / "alone.json").read_text())
        self.assertEqual((alone["context"]["ranks"], self.result(2)["complete"]), (1, True))
        self.assertEqual(len((self.folder / "step.txt").read_text().splitlines()), 1)

    def test_a_step_too_big_for_the_allocation_fails_alone(self):
        outcome = self.sweep(halo(variants=["fill"]), "--check", "--ranks", "1,64", status=1)
        self.assertEqual(column(outcome.stdout, "Status"), ["ok", "failed"])
        self.assertIn("srun: error:", outcome.stdout)


class InABatchJob(SweepTest):
    launcher = "srun"

    def setUp(self):
        super().setUp()
        self.environment = cluster.environment
        wait_until(lambda: not cluster.jobs())

    def test_a_script_is_submitted_only_on_request_and_keeps_words_as_text(self):
        self.folder /= AWKWARD.replace("\\", "")
        name = self.write(f"{AWKWARD}.json", halo(variants=["fill"], ranks=[1, 2]))
        words = ["sweep", "--config", name, "--out", AWKWARD, "--site", "generic", "--time", "5"]
        words += ["--account", AWKWARD, "--skip", "$(touch made)'"]
        self.assertIn("job.sbatch", self.call(*words, environment=self.environment).stderr)
        self.assertEqual(cluster.jobs(), [])

        submitted = self.call(*words, "--submit", environment=self.environment).stderr
        job = re.search(r"Submitted batch job (\d+)", submitted)[1]
        wait_until(lambda: not cluster.jobs())
        description = cluster.call("scontrol", "show", "job", job).stdout
        for field in (f"Account={AWKWARD.lower()} ", "JobState=COMPLETED", "TimeLimit=00:05:00"):
            self.assertIn(field, description)
        table = (self.folder / AWKWARD / "table.md").read_text()
        self.assertEqual(column(table, "Devices"), ["1 CPU rank", "2 CPU ranks"])
        self.assertEqual(list(self.folder.rglob("made")), [])
        self.assertEqual(self.call(*words, environment=self.environment).stdout, table)

    def test_a_cancelled_job_keeps_its_cases_for_the_next(self):
        self.write("hang", "")
        config = hanging_config()
        config["benchmarks"][0]["cases"].pop()
        self.sweep(config, "--submit")
        ranks = wait_until(lambda: list(self.folder.glob("hanging-*")))
        cluster.call("scancel", *cluster.jobs())
        wait_until(lambda: not cluster.jobs())
        self.assertFalse(any(is_alive(file.name.split("-")[1]) for file in ranks))
        before = self.result(2)["results"][0]

        (self.folder / "hang").unlink()
        self.sweep(config, "--submit")
        wait_until(lambda: not cluster.jobs())
        self.assertEqual([record["status"] for record in self.result(2)["results"]], ["ok", "ok"])
        self.assertEqual(self.result(2)["results"][0], before)

    def test_the_generic_site_packs_each_step_onto_the_fewest_nodes(self):
        self.write("node", '#!/bin/sh\necho "$SLURM_NTASKS $SLURMD_NODENAME" >>nodes\n')
        job = ["-p", "wide", "-C", "big", "-A", "ours", "-t", "UNLIMITED", "--submit"]
        stand_in = [f"--launcher-arg={word}" for word in ("--mpi=none", "sh", "node")]
        submitted = self.sweep(halo(ranks=[4, 6]), "--site", "generic", *job, *stand_in).stderr
        wait_until(lambda: not cluster.jobs())
        tasks = sorted((self.folder / "nodes").read_text().splitlines())
        self.assertEqual((len(tasks), len(set(tasks[:4])), len(set(tasks[4:]))), (10, 1, 2), tasks)
        number = re.search(r"Submitted batch job (\d+)", submitted)[1]
        description = cluster.call("scontrol", "show", "job", number).stdout
        for field in ("Partition=wide", "Features=big", "Account=ours", "TimeLimit=UNLIMITED"):
            self.assertIn(field, description)

    def test_a_refused_submission_shows_slurms_reason(self):
        outcome = self.sweep(halo(), "--site", "frontier", "--submit", status=1)
        self.assertIn("invalid partition", outcome.stderr)
