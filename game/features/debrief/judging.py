"""This module chooses the samples on which the observer is run, and infers the state of every other sample.

Running the observer is slow, so it is run only at the samples where the estimated answer is most uncertain.
"""

from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Bools, Floats, lowest_local_minima, true_runs
from ...optics.sightlines import MIN_CLOUD_TRANSMISSION
from ...visibility.verdict import Cause, Visibility
from ...visibility.viewer import Viewer
from ...world.motion.traffic import Fleet
from .estimate import MAX_LOG_MARGIN, JudgementPool, MarginEstimate, SampleConditions, prior_margins, with_contrail
from .geometry import PairGeometry
from .unknowns import Unknown, is_any_of

# A state says how well the aircraft is seen, or why it is not seen, or why Tally cannot tell.
State = Literal["aspect readable", "a speck"] | Cause | Unknown
SEEN: tuple[State, ...] = ("aspect readable", "a speck")

MAX_JUDGEMENTS = 60  # After this many runs of the observer, it runs only to pin down the first sighting.
# One more run for every this many may be used to find when sun, cloud or clutter began to delay the first sighting.
_JUDGEMENTS_PER_ONSET = 7
_MISSED_JUDGEMENTS = 12  # Up to this many more runs look for a sighting that the estimate has missed.
# They are made where the estimated margin is within this many standard deviations of 1. The first figure applies if no
# sighting has been found, and the second to the time before the first sighting.
_NEVER_SIGMAS = 2.5
_EARLIER_SIGMAS = 1.5
# The observer is not run on a sample whose `MarginEstimate.acquisition`, or usefulness, is below this.
_MIN_ACQUISITION = 0.04
# These multiply the usefulness of judging a sample before the first sighting, and of judging one for its aspect.
_BEFORE_SIGHTING_WEIGHT = 3
_ASPECT_WEIGHT = 0.5
# An unjudged aircraft with a lower estimated margin in clear air is put down to size or haze, not clutter or glare. The
# limit is lowered if the observer blames clutter or glare for missing so faint an aircraft.
_MIN_MASKABLE_MARGIN = 0.5
_MASKING_CAUSES = ("sun", "cloud", "background cloud", "ground clutter")
_MAX_GROUND_MARGIN = 50.0  # An aircraft with a higher prior margin against the sky is seen against any surface.
MIN_SIGHT_S = 0.5  # A shorter sight is only a glimpse, such as one between two dark fields.


class SampleJudge:
    """Holds one viewer's judged and estimated margins at every sample of one aircraft, while those are refined."""

    def __init__(
        self,
        geometry: PairGeometry,
        unknown: NDArray[np.object_],
        viewer: Viewer,
        fleet: Fleet,
        other: int,
        pool: JudgementPool,
    ) -> None:
        """Prepare to judge the aircraft `other` at each sampled time, starting from any earlier results in `pool`.

        For each sample, `unknown` holds the reason that its visibility cannot be judged, or else "".
        """
        self.judged_count = 0
        self._geometry = geometry
        self._pool = pool
        self._airframe = int(fleet.airframe_index[other])
        self._transmission = geometry.real_transmission if viewer.real else geometry.transmission
        span_m = float(fleet.span_m[other])
        self._airframe_margins = prior_margins(geometry, viewer, span_m)
        self._clear_air_margins = with_contrail(self._airframe_margins, geometry, viewer, span_m)
        self._clouded = geometry.cloud_transmission < MIN_CLOUD_TRANSMISSION
        sky_margins = self._clear_air_margins * self._transmission * ~self._clouded
        # These samples are still judged, because an aircraft that is too faint is unseen whatever the ground is.
        self._among_hills = unknown == "terrain"
        self._over_unknown_ground = (unknown == "unknown ground") & (sky_margins < _MAX_GROUND_MARGIN)
        self._unknown = np.where(is_any_of(unknown, ("terrain", "unknown ground")), "", unknown)
        known = self._unknown == ""
        self.unobstructed = (self._transmission > 0) & ~self._clouded & ~geometry.covered & known
        # The margins for detection and aspect are judged where possible, and otherwise estimated.
        self._margins: Floats = np.array([sky_margins, np.zeros(len(known))])
        # Only these samples are estimated. At the others, size and haze alone settle that the aircraft is not seen.
        (self._candidates,) = (
            known & (sky_margins > 0) & (self._clear_air_margins > np.exp(-MAX_LOG_MARGIN))
        ).nonzero()
        self._judged = np.zeros((2, len(known)), bool)
        self._causes = np.array(["too small"], object).repeat(len(known))
        self._min_maskable_margin = _MIN_MASKABLE_MARGIN
        # Each candidate copies its cause from the most similar one at which the observer missed the aircraft. This says
        # how unlike that one it is.
        self._cause_distances = np.full(len(self._candidates), np.inf)

    @property
    def needs_observer(self) -> bool:
        """Return False if geometry alone settles every sample."""
        return bool(self.unobstructed[self._candidates].any())

    @property
    def visible_but_for_cockpit(self) -> Bools:
        """Return whether the aircraft would be seen at each sample if no cockpit were in the way."""
        return np.asarray(self._margins[0] >= 1)

    def first_seen(self, if_clear: bool = False) -> int | None:
        """Return the index of the first sample at which the aircraft is known to be seen, or None if there is none.

        If `if_clear` is True, a pilot of an unknown type is assumed to have a clear view, except where every cockpit
        blocks it.
        """
        seen = self.unobstructed & (self._margins[0] >= 1) & ~self._among_hills & ~self._over_unknown_ground
        if not if_clear:
            seen &= ~self._geometry.maybe_covered
        for first, stop in self._glimpses():
            seen[first:stop] = False
        return int(seen.argmax()) if seen.any() else None

    def states(self) -> NDArray[np.object_]:
        """Return, for each sample, how well the aircraft is seen, or why it is not, or why that is unknown."""
        margin, aspect_margin = self._margins
        states = self._causes.copy()
        # A cause is copied from a similar sample, but each sample's own sight line says where the cloud is.
        by_cloud = (states == "cloud") | (states == "background cloud")
        states[by_cloud] = np.where(self._geometry.cloud_transmission < 1, "cloud", "background cloud")[by_cloud]
        by_air = (states == "haze") | (states == "too small") | (self._clear_air_margins < self._min_maskable_margin)
        by_air &= ~self._judged[0]
        states[by_air] = np.where(margin >= self._transmission, "haze", "too small")[by_air]
        states[margin >= 1] = np.where(aspect_margin >= 1, *SEEN)[margin >= 1]
        for first, stop in self._glimpses():
            states[first:stop] = states[first - 1]
        # The cockpit is named however faint the aircraft is, as it is by the inspector and by `shot`.
        states[self._geometry.covered] = "cockpit"
        for hidden, cause in ((self._transmission == 0, "haze"), (self._clouded, "cloud")):
            states[hidden] = np.where(self._clear_air_margins >= 1, cause, "too small")[hidden]
        seen = is_any_of(states, SEEN)
        states[seen & self._geometry.maybe_covered] = "unknown cockpit"
        states[seen & self._among_hills] = "terrain"
        states[(seen | (states == "ground clutter")) & self._over_unknown_ground] = "unknown ground"
        return np.where(self._unknown == "", states, self._unknown)

    def next_judgement(self, max_judgements: int) -> tuple[int, bool] | None:
        """Return the sample to run the observer on next and whether to judge its aspect too, or None if all is done."""
        if not len(candidates := self._candidates):
            return None
        detection, aspect = self._estimates
        first = self.first_seen()
        unjudged, aspect_unjudged = ~self._judged & self.unobstructed
        if self.judged_count < max_judgements:
            for_detection = detection.acquisition() * unjudged[candidates]
            for_detection[: None if first is None else candidates.searchsorted(first)] *= _BEFORE_SIGHTING_WEIGHT
            for_aspect = _ASPECT_WEIGHT * aspect.acquisition() * aspect_unjudged[candidates]
            best = np.maximum(for_detection, for_aspect * (self._margins[0, candidates] >= 1)).argmax()
            if max(for_detection[best], for_aspect[best]) > _MIN_ACQUISITION:
                return int(candidates[best]), bool(for_aspect[best] > _MIN_ACQUISITION)
        wanted = self._samples_that_confirm(first) + self._samples_that_confirm(self.first_seen(if_clear=True))
        if self.judged_count < max_judgements + _MISSED_JUDGEMENTS:
            wanted += self._likeliest_missed(first)
        if self.judged_count < max_judgements * (1 + 1 / _JUDGEMENTS_PER_ONSET):
            (onsets,) = np.diff(is_any_of(self.states()[:first], _MASKING_CAUSES), prepend=False).nonzero()
            wanted += [each for each in onsets.tolist() if unjudged[max(each - 1, 0) : each + 2].all()]
        return next(((each, False) for each in wanted if unjudged[each] and each in candidates), None)

    def record(self, sample: int, visibility: Visibility, with_aspect: bool) -> None:
        """Store the observer's result for one sample, and update the estimates and causes of the others."""
        candidate = int(self._candidates.searchsorted(sample))
        detection, aspect = self._estimates
        if not self._judged[0, sample]:
            detection.update(candidate, visibility.margin)
        if with_aspect:
            # The aspect of an unseen aircraft is not measured, but its margin is no more than that for detection.
            at_most = min(visibility.margin, np.exp(aspect.log_margins[candidate]))
            aspect.update(candidate, visibility.aspect_margin if visibility.sees else at_most)
        self._judged[:, sample] |= (True, with_aspect)
        self._margins[:, sample] = visibility.margin, visibility.aspect_margin
        self._take_estimates(detection, aspect)
        if visibility.lost_to:
            squared_distances = self._conditions.squared_distances(candidate)
            nearer = squared_distances <= self._cause_distances
            self._causes[self._candidates[nearer]] = self._causes[sample] = visibility.lost_to
            self._cause_distances[nearer] = squared_distances[nearer]
        if visibility.lost_to in _MASKING_CAUSES:
            faintest = _MIN_MASKABLE_MARGIN * self._clear_air_margins[sample]
            self._min_maskable_margin = min(self._min_maskable_margin, faintest)
        self.judged_count += 1

    def _take_estimates(self, detection: MarginEstimate, aspect: MarginEstimate) -> None:
        """Set the margins that have not been judged to their present estimates."""
        candidates = self._candidates
        estimates = np.exp([detection.log_margins, aspect.log_margins])
        self._margins[:, candidates] = np.where(self._judged[:, candidates], self._margins[:, candidates], estimates)

    @cached_property
    def _conditions(self) -> SampleConditions:
        candidates = self._candidates
        return SampleConditions(
            PairGeometry(*(each[candidates] for each in self._geometry)),
            self._airframe_margins[candidates],
            self._clear_air_margins[candidates],
            self._transmission[candidates],
            self._airframe,
        )

    @cached_property
    def _estimates(self) -> tuple[MarginEstimate, MarginEstimate]:
        """Return the estimates of the detection margin and of the aspect margin, which are made on first use."""
        estimates = (
            MarginEstimate(self._conditions, False, self._pool),
            MarginEstimate(self._conditions, True, self._pool),
        )
        self._take_estimates(*estimates)
        return estimates

    def _likeliest_missed(self, first: int | None) -> list[int]:
        """Return the unjudged sample at which the aircraft is likeliest to be visible before its first sighting.

        `first` is that sighting's sample, or None. The result is a list of one index, or is empty if no sample is
        likely enough.
        """
        detection, _ = self._estimates
        candidates = self._candidates
        unjudged = (~self._judged[0] & self.unobstructed)[candidates]
        if first is None:
            highest = np.maximum(detection.log_margins + _NEVER_SIGMAS * detection.sigma, detection.log_prior)
        else:
            # Only earlier peaks count, since the samples that lead up to the first sighting are always close to it.
            means = np.where(self.unobstructed[candidates], detection.log_margins, -np.inf)
            peaks = lowest_local_minima(-means, len(means))
            unjudged &= np.isin(np.arange(len(means)), peaks) & (candidates < first)
            highest = detection.log_margins + _EARLIER_SIGMAS * detection.sigma
        highest = highest * unjudged
        return [int(candidates[highest.argmax()])] if highest.max() > 0 else []

    def _samples_that_confirm(self, first: int | None) -> list[int]:
        """Return the samples that the observer must judge to confirm a first sighting at the sample `first`.

        They are that sample, the one before it, and the first unseen one within MIN_SIGHT_S after it, if there is one.
        """
        if first is None:
            return []
        time_s = self._geometry.time_s
        (unseen,) = (self._margins[0, first : time_s.searchsorted(time_s[first] + MIN_SIGHT_S)] < 1).nonzero()
        return [first, max(first - 1, 0), *(first + unseen[:1]).tolist()]

    def _glimpses(self) -> list[list[int]]:
        """Return the (start, stop) indices of each run of visible samples that is too brief to count as a sighting.

        A run is listed only if the observer has judged the aircraft unseen just before it and just after it.
        """
        runs = true_runs(self._margins[0] >= 1)
        runs = runs[(runs[:, 0] > 0) & (runs[:, 1] < len(self.unobstructed))]
        brief = np.diff(self._geometry.time_s[runs])[:, 0] < MIN_SIGHT_S
        glimpses: list[list[int]] = runs[brief & self._judged[0, runs - (1, 0)].all(axis=1)].tolist()
        return glimpses
