"""Whatever stops a command, running it again ends with the data of an undisturbed run."""

import os
import random
import signal
import subprocess
import sys

import pytest

from lyricsdb.connection import scalar
from lyricsdb.database import Database
from lyricsdb.freshness import raw_digest
from tests.acceptance import chaos
from tests.acceptance.snapshots import differences


@pytest.fixture(scope="module")
def steps(tmp_path_factory):
    with chaos.undisturbed_run(tmp_path_factory.mktemp("chaos")) as steps:
        yield steps


def start(steps, name, *more):
    chaos.copy_database(f"before_{name}", "disturbed")
    return chaos.Command([*steps[name].arguments, *more], "disturbed")


def changed(steps, name):
    return differences(chaos.contents("disturbed"), steps[name].expected)


@pytest.mark.parametrize(("name", "victim"), chaos.VICTIMS)
def test_a_kill_loses_nothing(steps, name, victim):
    assert chaos.kill_and_repeat(steps, name, victim, random.Random(name + victim)) == []


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("replace", "raw.renames"),
        ("edit", "raw.edits"),
        ("undo", "raw.edits"),
        ("forget", "ml.folds"),
    ],
)
def test_a_correction_that_is_killed_half_way_is_not_in_force(steps, name, table):
    """A lock stops the command after it has written, and before it commits."""
    chaos.copy_database(f"before_{name}", "disturbed")
    waiting = "select count(*) from pg_locks where not granted and relation = %s::regclass"
    with Database.named("disturbed").connect(create=True) as connection:
        before = raw_digest(connection)
        with connection.transaction():
            connection.execute(f"lock {table} in share mode")
            command = chaos.Command(steps[name].arguments, "disturbed")
            chaos.wait_until(lambda: scalar(connection, waiting, [table]))
            command.process.kill()
            command.finish(must_succeed=False)
        assert raw_digest(connection) == before
    chaos.Command(steps[name].arguments, "disturbed").finish()
    assert changed(steps, name) == []


def test_the_comparison_notices_one_changed_value(steps):
    chaos.copy_database("before_dbt", "disturbed")
    with Database.named("disturbed").connect(create=True) as connection:
        connection.execute(
            "update features.text_style set token_count = token_count + 1 "
            "where text_id = (select min(text_id) from features.text_style)"
        )
    assert changed(steps, "etl") == ["features.text_style"]


@pytest.mark.parametrize("name", ["crawl", "etl", "dbt"])
def test_ctrl_c_leaves_no_process_and_no_traceback(steps, name):
    command = start(steps, name)
    chaos.wait_until(command.workers)
    os.killpg(command.process.pid, signal.SIGINT)
    output = command.finish(must_succeed=False)
    assert "Run the same command to go on" in output
    assert "Traceback" not in output
    chaos.wait_until(lambda: not command.survivors(), 30)


@pytest.mark.parametrize("name", ["import", "crawl", "etl", "dbt", "train", "replace", "edit"])
def test_two_copies_at_once_give_the_data_of_one(steps, name):
    first = start(steps, name)
    second = chaos.Command(steps[name].arguments, "disturbed")
    first.finish()
    second.finish()
    assert changed(steps, name) == []


@pytest.fixture
def dask_cluster(tmp_path):
    pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    options = ["--scheduler-file", file, "--host=127.0.0.1", "--no-dashboard"]
    dask = [sys.executable, "-m", "dask"]
    scheduler = [*dask, "scheduler", "--port=0", "--dashboard-address=127.0.0.1:0", *options]
    worker = [*dask, "worker", "--nthreads=1", "--no-nanny", *options]
    processes = [subprocess.Popen(command, cwd=tmp_path) for command in (scheduler, worker, worker)]
    try:
        import distributed

        with distributed.Client(scheduler_file=str(file), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            yield client, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_dask_gives_the_local_results_though_a_worker_dies(steps, dask_cluster):
    client, workers = dask_cluster
    scheduler = f"--scheduler={client.scheduler.address}"
    command = start(steps, "etl", scheduler)
    with Database.named("disturbed").connect(create=True) as connection:
        has_begun = "select count(*) from features.families"
        chaos.wait_until(
            lambda: scalar(connection, has_begun) and all(client.processing().values())
        )
    workers[0].kill()
    command.finish()
    assert changed(steps, "etl") == []
    start(steps, "train", scheduler).finish()
    assert changed(steps, "train") == []
