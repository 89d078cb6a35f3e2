"""A drag that an activity has claimed."""

import pygame

from game.shell.mode import Mode


def test_it_ends_with_that_activity(play):
    heard = []

    class Grabbing(Mode):
        def grab(self, frame, at_px):
            return heard.append

    rig = play()
    rig.game.engage(Grabbing())
    rig.send(pygame.MOUSEBUTTONDOWN, pos=(10, 10), button=pygame.BUTTON_LEFT)
    rig.send(pygame.MOUSEMOTION, pos=(20, 10), rel=(10, 0))
    rig.game.engage(Mode())
    rig.send(pygame.MOUSEMOTION, pos=(30, 10), rel=(10, 0))
    assert heard == [(10, 10), (20, 10)]
