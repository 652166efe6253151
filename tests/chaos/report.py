"""What a run found, as text."""

import statistics
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tests.chaos.checker import VIOLATIONS
from tests.chaos.events import Outcome
from tests.chaos.stage import Result

_EXAMPLES = 5


def problems(results: Sequence[Result]) -> Iterator[str]:
    for result in results:
        yield from result.failures
        for kind, found in result.account.violations.items():
            yield from (f"{kind}: {example}" for example in found[:_EXAMPLES])


def totals(results: Sequence[Result]) -> dict[str, int]:
    accounts = [result.account for result in results]
    return {
        "faults": sum(len(result.recoveries) for result in results),
        "events": sum(account.events for account in accounts),
        **{f"{outcome}s": sum(account.outcomes[outcome] for account in accounts) for outcome in Outcome},
        "late revisions": sum(account.late for account in accounts),
        "split articles": sum(account.split for account in accounts),
        "markers repaired": sum(result.repaired for result in results),
        "aborted": sum(result.aborted for result in results),
        **{kind: sum(len(account.violations[kind]) for account in accounts) for kind in VIOLATIONS},
    }


def lines(results: Sequence[Result]) -> Iterator[str]:
    seconds = defaultdict(list)
    for result in results:
        for fault, recovery in result.recoveries:
            seconds[fault].append(recovery)
    yield f"{'seconds to recover from':30}{'times':>6}{'median':>8}{'worst':>8}"
    for fault, times in sorted(seconds.items()):
        yield f"{fault:30}{len(times):6}{statistics.median(times):8.1f}{max(times):8.1f}"
    yield ""
    for name, count in totals(results).items():
        yield f"{name:18}{count:9,}"
