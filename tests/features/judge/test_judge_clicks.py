"""This test sends the judge's page several clicks within one frame."""

import pygame
from xvfb import ROOT


def test_every_button_is_harmless_just_after_the_last_picture_has_gone(play):
    rig = play()
    rig.send(pygame.DROPFILE, file=str(ROOT / "tests/data/golden/patrol.png"))
    rig.run(0.2)
    page = rig.window.pages.top
    remove = next(rect for rect, action in page._buttons if action.click == page._remove_last_picture)
    rects = [remove, *(rect for rect, _ in page._buttons if rect.bottom < 0.9 * rig.window.surface.height)]
    rig.batch(*((pygame.MOUSEBUTTONDOWN, {"pos": rect.center, "button": pygame.BUTTON_LEFT}) for rect in rects))
    assert page.analyses == [] and rig.window.pages.top is page
