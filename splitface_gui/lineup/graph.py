"""The comparison graph: which pairs of people to compare."""

import random
from collections.abc import Iterable, Sequence

MIN_COMPARISONS = 4


def missing_pairs(people: Sequence[int], pairs: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """Return the pairs to add, so that the graph is connected and everyone is in at least four pairs.

    Partners are random, because chains of inference then reach many people in few steps.
    """
    partners: dict[int, set[int]] = {person: set() for person in people}
    added = []

    def join(one: int, other: int) -> tuple[int, int]:
        partners[one].add(other)
        partners[other].add(one)
        return min(one, other), max(one, other)

    for pair in pairs:
        join(*pair)
    rng = random.Random(len(people))
    order = rng.sample(people, len(people))

    # Link the connected components in a chain.
    reached: set[int] = set()
    previous = None
    for person in order:
        if person not in reached:
            frontier = {person}
            while frontier:
                reached |= frontier
                frontier = {other for member in frontier for other in partners[member]} - reached
            if previous is not None:
                added.append(join(previous, person))
            previous = person

    wanted = min(MIN_COMPARISONS, len(people) - 1)
    for person in order:
        while len(partners[person]) < wanted:
            # Preferring the sampled person with the fewest partners keeps the number of pairs near the minimum.
            few = rng.sample(order, min(len(order), 24))
            strangers = [other for other in few if other != person and other not in partners[person]]
            added.append(join(person, min(strangers, key=lambda other: len(partners[other]))))
    return added
