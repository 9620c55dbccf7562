"""Many clients mix both jobs against `textseg-web` on loopback, and every answer is checked."""

import argparse
import json
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from statistics import quantiles
from typing import NamedTuple
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from benchmarks.texts import prose

TITLES = ("The Camping Trip", "A New Puppy", "Snow Day")
SENTENCES = (50, 100, 200, 400)
THINKING_SECONDS = 2  # the most that a client rests between requests


class Job(NamedTuple):
    path: str
    body: bytes

    def send(self, address: str) -> bytes:
        request = Request(address + self.path, self.body, {"Content-Type": "application/json"})
        with urlopen(request) as response:
            return response.read()


def client(address: str, answers: dict[Job, bytes], seed: int, end: float) -> Counter[str]:
    random, outcomes = Random(seed), Counter[str]()
    while time.monotonic() < end:
        time.sleep(random.uniform(0, THINKING_SECONDS))
        job = random.choice([*answers])
        try:
            outcomes[f"{job.path} {'right' if job.send(address) == answers[job] else 'WRONG'}"] += 1
        except HTTPError as error:
            outcomes[f"{job.path} {error.code}, Retry-After {error.headers['Retry-After']}"] += 1
            time.sleep(int(error.headers["Retry-After"] or 0))
    return outcomes


def watch(address: str, pid: int, end: float) -> tuple[list[float], list[float]]:
    """The seconds that each /healthz took, and the server's resident megabytes at each."""
    seconds, megabytes = [], []
    while (start := time.monotonic()) < end:
        with urlopen(f"{address}/healthz"):
            seconds.append(time.monotonic() - start)
        megabytes.append(int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1e3)
        time.sleep(0.25)
    return seconds, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a segmentation corpus with a dev split")
    parser.add_argument("--writer", default="story")
    parser.add_argument("--clients", type=int, default=30)
    parser.add_argument("--seconds", type=int, default=120)
    args = parser.parse_args()
    bodies = [("/api/write", {"title": title, "model": args.writer}) for title in TITLES]
    bodies += [("/api/segment", {"text": prose(args.corpus, count)}) for count in SENTENCES]
    jobs = [Job(path, json.dumps(body).encode()) for path, body in bodies]

    command = [str(Path(sys.executable).with_name("textseg-web")), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            (address,) = re.findall(r"http://\S+", server.stdout.readline())
            answers = {job: job.send(address) for job in jobs}  # each while the server is idle
            end = time.monotonic() + args.seconds
            with ThreadPoolExecutor(args.clients) as pool:
                clients = [
                    pool.submit(client, address, answers, seed, end) for seed in range(args.clients)
                ]
                seconds, megabytes = watch(address, server.pid, end)
                outcomes = sum((done.result() for done in clients), Counter[str]())
        finally:
            server.terminate()
    for outcome, count in sorted(outcomes.items()):
        print(f"{outcome}: {count}")
    print(f"/healthz, 95th percentile: {1000 * quantiles(seconds, n=20)[-1]:.0f} ms")
    size = len(megabytes) // 4
    peaks = (max(megabytes[quarter * size : (quarter + 1) * size]) for quarter in range(4))
    print("most memory in each quarter:", ", ".join(f"{peak:,.0f} MB" for peak in peaks))


if __name__ == "__main__":
    main()
