"""Deals groups of scenarios into splits, so that each type of scenario has the wanted shares."""

import hashlib
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from store.vocabulary import Split

Group = Mapping[str, Sequence[str]]
"""Scenarios that stay together: each one's types, by its id."""


def deal(
    groups: Collection[Group], shares: Mapping[Split, float], withheld: Collection[Split]
) -> dict[str, Split]:
    """Each scenario's split. The same groups give the same splits, in any order."""
    wanted = {split: share / sum(shares.values()) for split, share in shares.items() if share}
    # In a withheld split, all but one of a group would have to stay out of the release.
    for_several = [split for split in wanted if split not in withheld] or list(wanted)
    totals, size = sum(map(_types, groups), Counter[str]()), sum(map(len, groups))
    dealt, sizes = {split: Counter[str]() for split in wanted}, Counter[Split]()

    def lack(types: Counter[str], split: Split) -> float:
        """How far a split is behind in these types and, which decides among rare types, in its size."""
        behind = sum(
            count * (wanted[split] * totals[name] - dealt[split][name]) for name, count in types.items()
        )
        return behind + wanted[split] - sizes[split] / size

    split_of: dict[str, Split] = {}
    for group in sorted(
        groups, key=lambda group: (-len(group), hashlib.sha256(min(group).encode()).digest())
    ):
        types = _types(group)
        split = max(for_several if len(group) > 1 else wanted, key=lambda split: lack(types, split))
        dealt[split] += types
        sizes[split] += len(group)
        split_of |= dict.fromkeys(group, split)
    return split_of


def _types(group: Group) -> Counter[str]:
    return Counter(name for names in group.values() for name in names)
