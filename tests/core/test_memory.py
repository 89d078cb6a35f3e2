"""These tests check the cache that counts bytes, and the arrays that lie outside the heap."""

import random
import weakref

import numpy as np
import pygame

from game.core.memory import ByteLimitedCache, free_level_caches, held_bytes, level_cache, mapped_zeros


class Maker:
    """Makes cached arrays of a given size, and knows which are still alive."""

    def __init__(self, cache):
        self._made = []
        self.array = cache(self._make)

    def _make(self, name, size_bytes=10_000):
        array = np.empty(size_bytes, np.uint8)
        self._made.append((name, weakref.ref(array)))
        return array

    @property
    def calls(self):
        return len(self._made)

    @property
    def alive(self):
        return {name: reference().nbytes for name, reference in self._made if reference() is not None}


def test_the_functions_of_one_cache_never_hold_more_than_its_limit_together():
    cache = ByteLimitedCache(100_000)
    makers = Maker(cache), Maker(cache)
    rng = random.Random(1)
    for _ in range(300):
        name = rng.randrange(40)
        assert len(rng.choice(makers).array(name, size_bytes=1000 * name)) == 1000 * name
        assert sum(sum(each.alive.values()) for each in makers) <= 100_000


def test_making_room_evicts_only_what_the_new_result_would():
    cache = ByteLimitedCache(50_000)
    maker = Maker(cache)
    maker.array("large", size_bytes=40_000)
    maker.array("small", size_bytes=5_000)
    cache.make_room(4_000)
    assert maker.alive.keys() == {"large", "small"}
    cache.make_room(40_000)
    assert maker.alive.keys() == {"small"}


def test_a_level_cache_keeps_its_results_until_it_is_freed():
    maker = Maker(level_cache(maxsize=2))
    for name in "aba":
        maker.array(name)
    assert maker.calls == 2 and maker.alive.keys() == {"a", "b"}
    free_level_caches()
    assert not maker.alive


def test_the_least_recently_used_result_goes_first():
    maker = Maker(ByteLimitedCache(38_000))
    for name in "abcad":
        maker.array(name)
    assert set(maker.alive) == set("cad") and maker.calls == 4


def test_a_result_over_the_limit_is_kept_until_the_next():
    maker = Maker(ByteLimitedCache(100))
    for name in "aab":
        maker.array(name)
    assert set(maker.alive) == {"b"} and maker.calls == 2


def test_frames_that_need_more_than_the_limit_compute_nothing_twice_and_then_free_it():
    cache = ByteLimitedCache(25_000)
    maker = Maker(cache)
    for names in "abcde", "abcde", "abcde", "a":
        with cache.frame():
            for name in names:
                maker.array(name)
    assert set(maker.alive) == set("ae") and maker.calls == 5


def test_a_surface_counts_four_bytes_for_each_pixel():
    assert held_bytes((pygame.Surface((30, 20), pygame.SRCALPHA), pygame.Rect(0, 0, 9, 9))) == 2400


def test_a_mapped_array_starts_as_zeros_and_can_be_written():
    array = mapped_zeros((3, 5000), np.int16)
    array[2, -1] = 7
    assert (array.shape, array.dtype, array.sum()) == ((3, 5000), np.int16, 7)
    assert mapped_zeros((0, 4), np.float32).shape == (0, 4)
