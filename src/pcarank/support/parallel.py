"""Running blocks of work on threads, in order, with progress on a terminal."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

from pcarank.messages import Lang, say

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
Listener = Callable[[str, float | None], None]

MOST_THREADS = 8
progress_language: ContextVar[Lang] = ContextVar("progress_language", default="en")
progress_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)
"""Is told each long loop's activity and the share done, if known. It may raise to stop the work."""


def thread_count() -> int:
    """The cores this process may use, or `OMP_NUM_THREADS` where that is set."""
    asked = os.environ.get("OMP_NUM_THREADS", "")
    if asked.isdigit() and int(asked) > 0:
        return int(asked)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MOST_THREADS)


def in_order(
    task: Callable[[Item], Outcome], items: Sequence[Item], activity: str = "computing"
) -> Iterator[Outcome]:
    """`task` of each item, in order. Threads run only a few items ahead, to bound memory."""
    if len(items) <= 1:
        return map(task, items)
    return with_progress(_threaded(task, items), len(items), activity)


def with_progress(steps: Iterable[Item], total: int | None, activity: str) -> Iterator[Item]:
    """Show a bar on a terminal once the steps have taken a second."""
    if (listener := progress_listener.get()) is not None:
        return _reported(iter(steps), total, activity, listener)
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or sys.stderr is None or not sys.stderr.isatty():
        return iter(steps)
    from tqdm import tqdm

    title = say(f"common.progress_{activity}", progress_language.get())
    shape = "{desc} {percentage:3.0f}% {bar} {remaining}" if total else "{desc} {n} {elapsed}"
    bar: Iterable[Item] = tqdm(iter(steps), title, total, leave=False, delay=1, bar_format=shape)
    return iter(bar)


def _reported(
    steps: Iterator[Item], total: int | None, activity: str, listener: Listener
) -> Iterator[Item]:
    try:
        listener(activity, 0)
        for done, step in enumerate(steps, 1):
            listener(activity, done / total if total else None)
            yield step
    finally:
        # A traceback would keep its threads at work.
        if isinstance(steps, Generator):
            steps.close()


def _threaded(task: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
    from concurrent.futures import Future, ThreadPoolExecutor

    threads = thread_count()
    pending: deque[Future[Outcome]] = deque()
    with one_blas_thread(), ThreadPoolExecutor(threads) as pool:
        try:
            for item in items:
                pending.append(pool.submit(task, item))
                if len(pending) > 2 * threads:
                    yield pending.popleft().result()
            while pending:
                yield pending.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


_blas_lock = threading.RLock()
_blas_limits: list[Any] = []


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS from competing with our threads.

    The limit is process-wide, so of overlapping calls the last to end restores the first's state.
    """
    with _blas_lock:
        _blas_limits.append(_blas_libraries().limit(limits=1))
    try:
        yield
    finally:
        with _blas_lock:
            _blas_limits.pop().restore_original_limits()


@cache
def _blas_libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")
