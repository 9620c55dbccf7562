"""The best way to divide a sequence, found exactly.

A partition is its nodes: 0, the index of each unit that starts a later segment, and the number
of units. Scores are Python integers, so that ranked rules are exact however they are weighted.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class PartitionProblem:
    """What each cut gains, and where each segment may start.

    Each sequence has an entry for every node. `earliest` and `latest` never decrease.
    """

    gains: Sequence[int]  # of a cut at the node
    earliest: Sequence[int]  # a segment that ends at the node may start no earlier
    latest: Sequence[int]  # and pays `shortfall_cost` for each unit that it starts later
    shortfall_cost: int

    def score(self, nodes: Sequence[int]) -> int:
        """A partition's gains, less the cost of its short segments."""
        return sum(
            self.gains[end] - self.shortfall_cost * max(0, start - self.latest[end])
            for start, end in pairwise(nodes)
        )


def best_partition(problem: PartitionProblem, bonus: int = 0, scale: int = 1) -> list[int]:
    """Maximise `scale * score + bonus * segments`, in linear time.

    Two sliding-window maxima hold the starts that give a long enough segment and those that do not.
    """
    cost = scale * problem.shortfall_cost
    best, back = [0], [0]
    long_enough: deque[tuple[int, int]] = deque()
    too_short: deque[tuple[int, int]] = deque()
    admitted = 0
    for end in range(1, len(problem.gains)):
        earliest, latest = problem.earliest[end], problem.latest[end]
        if latest < end - 1:
            _push(too_short, best[end - 1] - cost * (end - 1), end - 1)
        while admitted <= latest:
            _push(long_enough, best[admitted], admitted)
            admitted += 1
        while long_enough and long_enough[0][1] < earliest:
            long_enough.popleft()
        while too_short and too_short[0][1] < max(earliest, admitted):
            too_short.popleft()

        choice = long_enough[0] if long_enough else None
        if too_short:
            value = too_short[0][0] + cost * latest
            if choice is None or value > choice[0]:
                choice = value, too_short[0][1]
        assert choice is not None, "a single unit is always a possible segment"
        best.append(choice[0] + scale * problem.gains[end] + bonus)
        back.append(choice[1])

    nodes = [len(best) - 1]
    while nodes[-1]:
        nodes.append(back[nodes[-1]])
    return nodes[::-1]


def best_partition_into(problem: PartitionProblem, segments: int, most_bonus: int) -> list[int]:
    """The best partition into `segments`, giving up at most `most_bonus` for each.

    The scores have the Monge property, so the best score is concave in the number of segments, and
    a bonus for each segment reaches any number (Aggarwal, Schieber and Tokuyama 1994). Each round
    tries the bonus at which the two partitions that bracket the target tie.
    """
    fewer, more = best_partition(problem, -most_bonus), best_partition(problem, most_bonus)
    nodes = segments + 1
    while len(fewer) < nodes < len(more):
        bonus, scale = problem.score(fewer) - problem.score(more), len(more) - len(fewer)
        between = best_partition(problem, bonus, scale)
        gain = scale * (problem.score(between) - problem.score(fewer))
        if gain + bonus * (len(between) - len(fewer)) == 0:
            return _splice(fewer, more, nodes - len(fewer))
        if len(between) <= nodes:
            fewer = between
        else:
            more = between
    return fewer if nodes <= len(fewer) else more


def _splice(fewer: list[int], more: list[int], extra: int) -> list[int]:
    """Cross from one optimum to the other where a segment of `more` lies inside one of `fewer`."""
    at = next(i for i in range(1, len(fewer)) if more[i + extra] <= fewer[i])
    return more[: at + extra] + fewer[at:]


def _push(window: deque[tuple[int, int]], value: int, start: int) -> None:
    while window and window[-1][0] <= value:
        window.pop()
    window.append((value, start))
