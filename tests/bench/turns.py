"""A machine's speed drifts, so whatever is compared takes turns on the same articles, and the yardstick with it."""

from collections.abc import Callable, Mapping, Sequence

from tests.bench.figures import Cost
from tests.bench.rivals import Work, cpu_seconds, yardstick
from tests.bench.sample import Message, chunks

# Does its work on some articles, and adds the CPU time to its cost.
Turn = Callable[[Sequence[Message]], None]


def take_turns(turns: Mapping[Cost, Turn], messages: Sequence[Message], articles_a_turn: int) -> Cost:
    """Completes each cost, and returns the yardstick's own."""
    own = Cost()
    everyone = [*turns.values(), in_this_process(yardstick, own)]
    for chunk in chunks(messages, articles_a_turn):
        for turn in everyone:
            turn(chunk)
    for cost in (*turns, own):
        cost.articles, cost.yardstick_seconds = len(messages), own.seconds
    return own


def in_this_process(work: Work, cost: Cost) -> Turn:
    def turn(messages: Sequence[Message]) -> None:
        cost.seconds += cpu_seconds(work, (message.value for message in messages))

    return turn
