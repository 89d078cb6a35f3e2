"""These tests check users' model files, and finding a model by its id or its path."""

import pickle
import re
from dataclasses import replace

import numpy as np
import pytest
from places import ROOT

from game.core.errors import InputError, ParseWarning
from game.models.catalogue import BUILT_IN, all_models, find_model
from game.models.model import ModelInputs
from game.models.model_file import load_model_file
from game.optics.screen import Monitor, Screen

DOCS = ROOT / "docs"
NM, FT = 1852, 0.3048
LAPTOP = Screen()


def at(*ranges_m, screen=LAPTOP):
    return ModelInputs.on_axis(np.array(ranges_m, float), screen)


@pytest.fixture
def load_text(tmp_path):
    def load(text):
        (tmp_path / "Mine.toml").write_bytes(text.encode())
        return find_model(str(tmp_path / "Mine.toml"))

    return load


def test_a_key_added_under_where_is_pointed_out_unless_a_formula_uses_it(load_text):
    with pytest.warns(ParseWarning, match="where.contrast: .*Move it above"):
        assert load_text("scale = 2\n[where]\ncontrast = 3").parse_warnings
    assert not load_text('scale = "2contrast"\n[where]\ncontrast = 3').parse_warnings


def test_the_example_is_the_one_in_the_manual(load_text):
    manual = re.search(
        r"```toml\n(.*?)```", (DOCS / "reference" / "model-files.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    for model in (find_model(str(DOCS / "examples" / "my-model.toml")), load_text(manual)):
        treatment = model.apply(at(10_000 * FT, 6 * NM, screen=Screen(fov_deg=30)))
        assert model.name == "My curve"
        assert treatment.scale[0] == pytest.approx(1 + 0.7746 / 2)
        assert treatment.contrast.tolist() == [1, 1.2]
        assert (treatment.dot_px[1], treatment.dot_opacity[1]) == (2, 0.5)


@pytest.mark.parametrize("screen", [Screen(), Screen(1920, 1080, 90), Screen(5760, 1080, 140)], ids=str)
def test_the_forum_spelling_equals_the_built_in_formula(screen):
    pasted, ours = find_model(str(DOCS / "examples" / "chihirobelmo-forum.toml")), BUILT_IN["chihirobelmo"]
    inputs = at(*np.linspace(1, 40_000, 50), screen=screen)
    assert pasted.unclamped_scale(inputs) == pytest.approx(ours.unclamped_scale(inputs))
    assert pasted.apply(inputs).scale == pytest.approx(ours.apply(inputs).scale)


@pytest.mark.parametrize(
    ("variable", "expected"),
    [
        ("range_ft", 12152.231),
        ("range_m", 3704),
        ("range_nm", 2),
        ("depth_m", 3704),
        ("fov_deg", 45),
        ("width_px", 800),
        ("height_px", 600),
        ("span_m", 9.96),
        ("serfoss", 1.902603),
        ("pixel_arcmin", 2.222660),  # The screen is 14 in over 1,000 px, seen from 55 cm.
        ("sky_cd_m2", 100),
        ("visibility_m", 514_990.08),  # Unlimited visibility is 320 miles.
        ("focal_px", 965.6854),  # This is 400 / tan 22.5°.
    ],
)
def test_variables(load_text, variable, expected):
    model = load_text(f'scale = "{variable}"')
    assert model.apply(at(2 * NM, screen=Screen(800, 600, 45))).scale == pytest.approx([expected])


@pytest.mark.parametrize("spell", [str.lower, str.upper, str.title])
@pytest.mark.parametrize("variable", ["pixel_arcmin", "sky_cd_m2", "visibility_m", "focal_px"])
def test_a_legend_that_names_a_newer_variable_keeps_its_meaning(load_text, variable, spell):
    name = spell(variable)
    model = load_text(f'scale = "{name}"\ncontrast = "k"\nwhere = {{ k = "2 * {name}", {name} = "range_nm + 1" }}')
    treatment = model.apply(at(2 * NM))
    assert (treatment.scale, treatment.contrast) == ([3], [6])
    with pytest.raises(InputError, match=f'Did you mean "{name}"'):
        load_text(f'scale = "{name.swapcase()}"\nwhere = {{ {name} = 2 }}')


def test_one_model_follows_each_change_of_screen_and_weather(load_text):
    model = load_text('scale = "range_nm * (fov_deg + sky_cd_m2) + visibility_m"')
    for fov_deg, sky_cd_m2, visibility_m in [(60, 100, 1000), (30, 100, 1000), (30, 5, 1000), (30, 5, 20)] * 2:
        inputs = at(2 * NM, screen=Screen(fov_deg=fov_deg, monitor=Monitor(sky_cd_m2=sky_cd_m2)))
        scale = model.apply(replace(inputs, visibility_m=visibility_m)).scale
        assert scale == [2 * (fov_deg + sky_cd_m2) + visibility_m]


@pytest.mark.parametrize("text", ["2", "range_m", "fov_deg", "2 if fov_deg > 1 else 3"])
def test_each_result_is_a_new_array_with_an_entry_for_each_aircraft(load_text, text):
    model = load_text(f'scale = "{text}"\ndot = {{ size_px = "{text}" }}')
    for inputs in (at(), at(5, 6)):
        for values in (model.unclamped_scale(inputs), *vars(model.apply(inputs)).values()):
            assert values.shape == inputs.range_m.shape
            values[:] = -1
        assert (inputs.range_m > 0).all() and (model.apply(inputs).scale > 1).all()


def test_a_copy_of_a_built_in_file_passes_as_a_users_own_and_is_the_same_model():
    copies = {path.stem: load_model_file(path) for path in (ROOT / "game" / "models" / "built_in").glob("*.toml")}
    assert {name: replace(copy, path=None) for name, copy in copies.items()} == BUILT_IN


def test_a_model_can_be_sent_to_another_process():
    for model in BUILT_IN.values():
        model.apply(at(NM))
        assert {pickle.loads(pickle.dumps(model))} == {model}


def test_the_scale_is_floored_and_the_published_value_kept(load_text):
    far = at(100_000 * FT)
    model = load_text('scale = "serfoss / 2"')
    assert (model.unclamped_scale(far)[0], model.apply(far).scale[0]) == pytest.approx((-2.287, 1))
    assert load_text('scale = "2 * serfoss^0.5"').unclamped_scale(far) == [2]


def test_the_other_keys(load_text):
    model = load_text('about = "Two\\nlines"\nscale = 2\ncoarse_beyond = "2 km"\n[DOT]\nsoft = true')
    assert (model.id, model.name, model.summary, model.coarse_beyond_m) == ("mine", "Mine", "Two lines", 2000)
    assert model.dot.soft
    assert model.apply(at(1)).scale == [2]
    assert load_text("aliased = true").aliased


def test_a_legend_may_build_on_itself_in_any_order_and_keeps_letter_case(load_text):
    model = load_text('scale = "R - r"\nwhere = { R = "k * r", r = "range_nm", k = 3 }')
    assert model.apply(at(2 * NM)).scale == [4]


def test_a_legend_that_doubles_at_each_name_is_still_quick(load_text):
    names = "\n".join(f'a{i} = "(a{i + 1} + a{i + 1}) / 2"' for i in range(31))
    assert load_text(f'scale = "a0"\n[where]\n{names}\na31 = 3').apply(at(1)).scale == [3]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('scale = "1 + 1/(range_nm - 3)^2"', "scale: gives inf at 3.0 nm"),
        ('contrast = "sqrt(5 - range_nm)"', "contrast: gives nan at 5.0 nm"),
        ('dot = { opacity = "log(fov_deg - 5)" }', r"dot.opacity: gives -inf at .* 5°"),
        ('scale = "9^9^9"', "scale: gives inf"),
        ('scale = "D"', r"scale: .*where = \{ D ="),
        ('scale = "A"\nwhere = { A = "B", B = "1 + A" }', "where: (A needs B needs A|B needs A needs B)"),
        ('scale = "A"\nwhere = { A = "A" }', "where: A needs A"),
        ('scale = "A"\nwhere = { A = "rang_nm" }', 'where.A: .*Did you mean "range_nm"'),
        ('scale = "A"\nwhere = { A = [1] }', "where.A: expected a formula"),
        ("scale = 1\n[where]\ndot = { size_px = 2 }", "where.dot: .*Move it above"),
        ('scale = "range_m > 9 ? 2 : 1"', "Write a choice like"),
        ("scale = 1\nwhere = { Serfoss = 2 }", "already has a meaning"),
        ("scale = 1\nwhere = { lambda = 2 }", "already has a meaning"),
        ('scale = 1\nwhere = { "a b" = 2 }', "cannot be a name"),
        ("scale = 1\n[where]\n" + "".join(f"a{i} = 1\n" for i in range(33)), "at most 32"),
        ("scale = true", "scale: expected a number or text in quotes"),
        ('name = "Idle"', '"scale" is missing'),
        ("aliased = true\ndot = {}", "draws no dot"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_found_on_loading(load_text, text, words):
    with pytest.raises(InputError, match=f"Mine.toml: .*{words}"):
        load_text(text)


def test_an_edit_is_seen_and_the_same_bytes_give_the_same_model(load_text):
    first = load_text("scale = 2")
    assert load_text("scale = 3").apply(at(1)).scale == [3]
    assert load_text("scale = 2") is first
    assert len({first, *BUILT_IN.values()}) == len(BUILT_IN) + 1


def test_the_users_folder(home):
    (home / "models").mkdir(parents=True)
    for name, text in {"Big.TOML": "scale = 3", "broken.toml": "scale = '1 +'", "dot.toml": "scale = 2"}.items():
        (home / "models" / name).write_text(text)
    told = []
    assert [model.id for model in all_models(told.append)] == [*BUILT_IN, "big"]
    assert len(told) == 2
    assert "broken.toml: scale:" in told[0]
    assert "Rename" in told[1]
    assert find_model("BIG").path.name == "Big.TOML"
    assert find_model(" Dot ") is BUILT_IN["dot"]
    for typo, meant in (("serfos", "serfoss"), ("bigg", "big")):
        with pytest.raises(InputError, match=f'Did you mean "{meant}"'):
            find_model(typo)
