"""The solves that are running, and the results of recent ones."""

import hashlib
import threading
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Literal

from planner.web.tasks import Result, Task
from planner.web.worker import FailedError, Worker

MAX_RUNNING = 2
_MAX_KEPT = 40
# An open page asks after its job twice a second.
_ABANDONED_AFTER_S = 15


class BusyError(Exception):
    """Every worker has a job."""


@dataclass
class Job:
    id: str
    task: Task
    worker: Worker
    state: Literal["running", "done", "failed", "cancelled"] = "running"
    message: str = "Starting"
    """The stage of a running job, or why it failed."""
    result: Result | None = None
    started_s: float = field(default_factory=time.monotonic)
    asked_s: float = field(default_factory=time.monotonic)
    ended: threading.Event = field(default_factory=threading.Event)


class Jobs:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle = [Worker() for _ in range(MAX_RUNNING)]
        self._jobs: OrderedDict[str, Job] = OrderedDict()
        self._closed = False

    def start(self, task: Task) -> Job:
        """The same task again gives the same job, which is how a reloaded page finds its work."""
        key = hashlib.sha256(task.model_dump_json().encode()).hexdigest()[:32]
        if not self._idle and not ((known := self.get(key)) and known.state in ("running", "done")):
            self._cancel_abandoned()
        with self._lock:
            job = self._jobs.get(key)
            if job is None or job.state in ("failed", "cancelled"):
                if not self._idle:
                    raise BusyError(f"{MAX_RUNNING} solves are running already. Wait for one, or cancel it.")
                job = self._jobs[key] = Job(key, task, _alive(self._idle.pop()))
                threading.Thread(target=self._run, args=(job,), daemon=True).start()
            self._jobs.move_to_end(key)
            for old in [each for each in self._jobs.values() if each.state != "running"][:-_MAX_KEPT]:
                del self._jobs[old.id]
            return job

    def get(self, key: str) -> Job | None:
        if job := self._jobs.get(key):
            job.asked_s = time.monotonic()
        return job

    def cancel(self, job: Job) -> None:
        """Returns once another job can take its place."""
        with self._lock:
            if job.state == "running":
                job.state = "cancelled"
                job.worker.process.kill()
        job.ended.wait()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            jobs = list(self._jobs.values())
        for job in jobs:
            self.cancel(job)
        for worker in self._idle:
            worker.stop()

    def _cancel_abandoned(self) -> None:
        """Nobody can cancel the job of a page that was closed."""
        with self._lock:
            jobs = list(self._jobs.values())
        for job in jobs:
            if time.monotonic() - job.asked_s > _ABANDONED_AFTER_S:
                self.cancel(job)

    def _run(self, job: Job) -> None:
        def tell(stage: str) -> None:
            job.message = stage

        try:
            job.result = job.worker.run(job.task, tell)
        except FailedError as error:
            job.message = str(error)
        finally:
            with self._lock:
                if job.state == "cancelled":
                    job.worker.stop()
                else:
                    job.state = "done" if job.result else "failed"
                job.ended.set()
                if self._closed:
                    job.worker.stop()
                elif job.worker.process.is_alive():
                    self._idle.append(job.worker)
                else:
                    self._idle.insert(0, Worker())  # Last in line, while it warms up.


def _alive(worker: Worker) -> Worker:
    return worker if worker.process.is_alive() else Worker()
