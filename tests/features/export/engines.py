"""This module runs exported functions, unmodified, with each language's real tools."""

import os
import re
import shutil
import subprocess
import sys
from ctypes.util import find_library
from pathlib import Path

import numpy as np
import pytest

LUA = os.environ.get("TALLY_TEST_LUA", "lua5.1")
_NEEDS = {
    "glsl": ("glslangValidator", "EGL_mesa"),
    "hlsl": ("glslangValidator", "spirv-cross", "EGL_mesa"),
    "csharp": ("mcs", "mono"),
    "gdscript": ("godot3-server",),
    "lua": (LUA,),
}


def run(language, sources, cases, folder):
    """Return results of shape (sources, cases, 4). Whole numbers are passed as integers, as a game would pass them."""
    if missing := [each for each in _NEEDS[language] if not (shutil.which(each) or find_library(each))]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {', '.join(missing)}")
    runner = {"glsl": _glsl, "hlsl": _hlsl, "csharp": _csharp, "gdscript": _gdscript, "lua": _lua}[language]
    return np.array(runner(sources, cases, folder), float).reshape(len(sources), len(cases), 4)


def _run_tool(folder, *command):
    home = {"HOME": str(folder), "LIBGL_ALWAYS_SOFTWARE": "1", "MESA_SHADER_CACHE_DISABLE": "true", "LC_ALL": "C"}
    done = subprocess.run(
        command, cwd=folder, env=os.environ | home, capture_output=True, text=True, errors="replace", timeout=120
    )
    said = done.stdout + done.stderr
    assert done.returncode == 0 and "SCRIPT ERROR" not in said, re.sub(r"(?m)^=.*\n", "", said)[:3000]
    return done.stdout


def _write(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return name


def _parse_output(output):
    return [line.split()[1:] for line in output.splitlines() if line.startswith("=")]


def _listing(cases, opening, closing):
    return ", ".join(opening + ", ".join(f"{each:.17g}" for each in case) + closing for case in cases)


def _shader(sources, cases):
    """Return the functions under numbered names, and the statements that call them for case `i`."""
    functions = "".join(f"#define spotting spotting{n}\n{each}#undef spotting\n" for n, each in enumerate(sources))
    arguments = ", ".join(f"cases[i * 9 + {k}]" for k in range(9))
    calls = "".join(f"results[{n * len(cases)} + i] = spotting{n}({arguments});\n" for n in range(len(sources)))
    return functions, calls


def _on_mesa(sources, cases, folder):
    np.save(folder / "cases.npy", np.array(cases))
    _run_tool(
        folder, sys.executable, Path(__file__).with_name("mesa.py"), "all.comp", "cases.npy", str(len(sources)), "out"
    )
    return np.load(folder / "out.npy")


def _glsl(sources, cases, folder):
    functions, calls = _shader(sources, cases)
    buffers = (
        "layout(local_size_x = 1) in;\nlayout(std430, binding = 0) buffer Cases { float cases[]; };\n"
        "layout(std430, binding = 1) buffer Results { vec4 results[]; };\n"
    )
    main = f"void main() {{\nint i = int(gl_GlobalInvocationID.x);\n{calls}}}\n"
    shader = _write(folder, "all.comp", f"#version 430\n{functions}{buffers}{main}")
    _run_tool(folder, "glslangValidator", shader)
    for version in ("120", "300 es\nprecision highp float;", "460"):
        _run_tool(
            folder, "glslangValidator", _write(folder, "all.frag", f"#version {version}\n{functions}void main() {{}}")
        )
    return _on_mesa(sources, cases, folder)


def _hlsl(sources, cases, folder):
    functions, calls = _shader(sources, cases)
    buffers = "RWStructuredBuffer<float> cases : register(u0);\nRWStructuredBuffer<float4> results : register(u1);\n"
    main = f"[numthreads(1, 1, 1)]\nvoid main(uint3 id : SV_DispatchThreadID) {{\nint i = id.x;\n{calls}}}\n"
    shader = _write(folder, "all.hlsl", functions + buffers + main)
    _run_tool(folder, "glslangValidator", "-D", "-V", "-Od", "-S", "comp", "-e", "main", shader, "-o", "all.spv")
    _run_tool(folder, "spirv-cross", "all.spv", "--version", "430", "--output", "all.comp")
    return _on_mesa(sources, cases, folder)


def _csharp(sources, cases, folder):
    spaces = "".join(f"namespace Model{n} {{\n{each}}}\n" for n, each in enumerate(sources))
    arguments = ", ".join(f"c[{k}]" for k in range(9))
    calls = "".join(
        f"foreach (var c in cases) {{ var r = Model{n}.Spotting.spotting({arguments});\n"
        'System.Console.WriteLine($"= {r.scale:R} {r.contrast:R} {r.dot_px:R} {r.dot_opacity:R}"); }\n'
        for n in range(len(sources))
    )
    main = f"static void Main() {{\ndouble[][] cases = {{ {_listing(cases, 'new double[] {', '}')} }};\n{calls}}}"
    _run_tool(folder, "mcs", _write(folder, "all.cs", f"{spaces}class Program {{\n{main}\n}}\n"))
    return _parse_output(_run_tool(folder, "mono", "all.exe"))


def _gdscript(sources, cases, folder):
    files = [_write(folder, f"model{n}.gd", each) for n, each in enumerate(sources)]
    _write(folder, "project.godot", "config_version=4\n")
    script = f"""extends SceneTree
func _init():
    quit()
    for file in {files}:
        var model = load("res://" + file).new()
        for case in [{_listing(cases, "[", "]")}]:
            print("= %.9f %.9f %.9f %.9f" % model.callv("spotting", case))
"""
    return _parse_output(_run_tool(folder, "godot3-server", "--path", ".", "-s", _write(folder, "all.gd", script)))


def _lua(sources, cases, folder):
    files = [_write(folder, f"model{n}.lua", each) for n, each in enumerate(sources)]
    script = f"""for _, file in ipairs(arg) do
    dofile(file)
    for _, case in ipairs({{ {_listing(cases, "{", "}")} }}) do print("=", spotting((unpack or table.unpack)(case))) end
end"""
    return _parse_output(_run_tool(folder, LUA, _write(folder, "all.lua", script), *files))
