"""Time and peak memory of whole commands and of clicks, beside implicit's ALS in the same run.

    python benchmarks/speed.py [--demo] [--log FILE TARGET BASE]… [--generated MILLIONS]… [--part PART]…

A log is a CSV file with crossrec's column names; its seven largest domains are used. The parts are `peer` (the
commands that have one), each command by its name, `visitor` and `clicks`. On a generated log, `serve` reads it, fits
the blend and serves 10,000 users.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import numpy as np
import pandas as pd
from clicks import clicks
from generated import DOMAINS, generated_log

from crossrec_core import Study
from crossrec_core.data import demo

CROSSREC = shutil.which("crossrec", path=Path(sys.executable).parent) or "crossrec"
PEER = [sys.executable, str(Path(__file__).with_name("peer.py"))]
COMMANDS = "inspect", "correlate", "evaluate", "kernels", "predict", "audience", "select", "save", "report"
PARTS = "peer", "serve", *COMMANDS, "visitor", "clicks"

Row = dict[str, object]


def timed(*command: str) -> dict[str, float]:
    """A fresh launcher starts the command, so that this process's own memory is not counted as its peak."""
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20)"
    )
    done = subprocess.run([sys.executable, "-c", launcher, *command], capture_output=True, text=True)
    if done.returncode:
        print(*(line for line in done.stderr.splitlines() if line.startswith("Error")), file=sys.stderr)
    return dict(zip(("seconds", "GB"), map(float, done.stdout.split() or ("nan", "nan")), strict=True))


def against_peer(log: str, target: str, base: str) -> Iterator[Row]:
    jobs = {
        ("select",): ["select --embedding svd", "select --embedding svd --no-advice", "select"],
        ("select", base): [
            "select --embedding svd --source",
            "select --embedding svd --no-advice --source",
            "select --source",
        ],
        ("recommend",): ["recommend"],
    }
    for (job, *known), lines in jobs.items():
        peer = timed(*PEER, job, log, target, "peer.csv", *known)
        for line in lines:
            ours = timed(CROSSREC, *line.split(), *known, log, "--target", target, "--output", "out.csv")
            yield {"work": line, **ours, "peer seconds": peer["seconds"], "ratio": ours["seconds"] / peer["seconds"]}


def commands(log: str, target: str, parts: list[str]) -> Iterator[Row]:
    lines = ["inspect", "correlate", "evaluate", "kernels", "predict --pairs pairs.csv", "audience --size 10000"]
    lines += ["select --embedding svd", "save --output study.crossrec", "report --output report.html"]
    for line in (line for line in lines if line.split()[0] in parts):
        words = line.split() + ([] if line in ("inspect", "correlate") else ["--target", target])
        words += [] if "--output" in line else ["--output", "out.csv"]
        yield {"work": line, **timed(CROSSREC, *words, _fitted(log) if line.startswith("report") else log)}


def _fitted(log: str) -> str:
    return "study.crossrec" if Path("study.crossrec").exists() else log


def visitor(log: str, target: str, base: str) -> Iterator[Row]:
    study = Study.load(log)
    popular, times = study.log[base].items.index[np.argsort(-study.log[base].popularity)], []
    for first in range(0, 33, 3):
        start = time.perf_counter()
        study.recommend(target, picks={base: popular[first : first + 3].tolist()})
        times.append(time.perf_counter() - start)
    yield {"work": "a visitor's list from Python, median of ten", "seconds": np.median(times[1:])}


def measure(events: pd.DataFrame, target: str, base: str, generated: bool, parts: list[str]) -> Iterator[Row]:
    log = str(Path("log.csv").resolve())
    events.to_csv(log, index=False)
    inside = events[events.domain == target]
    inside[["user", "item"]].head(10_000).to_csv("pairs.csv", index=False)
    if generated and "serve" in parts:
        newcomers = np.setdiff1d(events["user"].unique(), inside["user"].unique())
        pd.DataFrame({"user": newcomers[:10_000]}).to_csv("users.csv", index=False)
        words = ["recommend", log, "--target", target, "--users", "users.csv", "--output", "out.csv"]
        yield {"work": "read, fit, serve 10,000", **timed(CROSSREC, *words)}
    if not generated and "peer" in parts:
        yield from against_peer(log, target, base)
    yield from commands(log, target, parts)
    if "visitor" in parts:
        yield from visitor(log, target, base)
    if "clicks" in parts:
        yield from clicks([CROSSREC, _fitted(log)], target)


def inputs(given: argparse.Namespace) -> Iterator[tuple[str, pd.DataFrame, str, str, bool]]:
    if given.demo:
        yield "demo", demo.demo_tables()["ratings"], demo.TARGET, demo.WEAK, False
    for path, target, base in given.log:
        events = pd.read_csv(path, dtype={"user": str, "item": str})
        yield path, events[events.domain.isin(events.domain.value_counts().index[:7])], target, base, False
    for millions in given.generated:
        yield f"{millions:g} million generated events", generated_log(int(millions * 1e6)), *DOMAINS[:2], True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--demo", action="store_true")
    parser.add_argument("--log", nargs=3, action="append", default=[], metavar=("FILE", "TARGET", "BASE"))
    parser.add_argument("--generated", type=float, action="append", default=[], metavar="MILLIONS")
    parser.add_argument("--part", action="append", choices=PARTS)
    given = parser.parse_args()
    print(f"{os.cpu_count()} cores. crossrec --help: {timed(CROSSREC, '--help')['seconds']:.2f} s")
    for name, events, target, base, generated in inputs(given):
        print(f"\n{name}: {len(events):,} events, target {target}, base {base}")
        with tempfile.TemporaryDirectory() as folder, chdir(folder):
            for row in measure(events, target, base, generated, given.part or list(PARTS)):
                print(f"  {row.pop('work'):46}", *(f"{value:7.2f} {unit}" for unit, value in row.items()), flush=True)


if __name__ == "__main__":
    main()
