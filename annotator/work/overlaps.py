"""Finds cuts that share some of their nine seconds. The later one shows the other's future."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import pairwise

from sqlmodel import Session

from annotator.driving.kinematics import HORIZON_S, PAST
from store import drives

_APART_S = HORIZON_S - PAST.start_s + 0.1  # with room for the frame nearest to either end


def chains(session: Session) -> dict[str, set[str]]:
    """For each scenario that overlaps another: all that must share its split, itself included."""
    chain_of: dict[str, set[str]] = {}
    for timeline in _timelines(session):
        for (earlier_s, earlier), (later_s, later) in pairwise(timeline):
            if later_s - earlier_s < _APART_S:
                chain, joining = chain_of.setdefault(earlier, {earlier}), chain_of.get(later, {later})
                if joining is not chain:
                    chain |= joining
                    chain_of.update(dict.fromkeys(joining, chain))
    return chain_of


def revealing(session: Session, withheld_ids: Collection[str]) -> set[str]:
    """Those to leave out of a release, since their past is part of an earlier one's withheld future."""
    left_out: set[str] = set()
    for timeline in _timelines(session):
        kept_s = float("-inf")
        for time_s, scenario_id in timeline:
            if scenario_id in withheld_ids and scenario_id not in left_out:
                if 0 < time_s - kept_s < _APART_S:
                    left_out.add(scenario_id)
                else:
                    kept_s = time_s
    return left_out


def _timelines(session: Session) -> Iterator[list[tuple[float, str]]]:
    """The cuts of each pose log and of each footage, in order, even if that was added as two drives."""
    route_of, footages_of = drives.route_fingerprints(session), defaultdict(set)
    for name, fingerprint in drives.footage_fingerprints(session):
        footages_of[name].add(fingerprint)
    timelines = defaultdict(list)
    for scenario_id, name, at_s, pose_s in drives.places(session):
        timelines[route_of[name]].append((pose_s, scenario_id))
        for fingerprint in footages_of[name]:
            timelines[fingerprint].append((at_s, scenario_id))
    return (sorted(timelines[fingerprint]) for fingerprint in sorted(timelines))
