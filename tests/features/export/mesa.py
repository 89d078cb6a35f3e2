"""This script runs a compute shader on Mesa's CPU driver: python mesa.py SHADER.comp CASES.npy FUNCTIONS OUT.npy"""

import ctypes
import sys
from ctypes import byref, c_char_p, c_int, c_ssize_t, c_uint, c_void_p
from pathlib import Path

import numpy as np

SURFACELESS, OPENGL, MAJOR, MINOR, END = 0x31DD, 0x30A2, 0x3098, 0x30FB, 0x3038
COMPUTE_SHADER, LINK_STATUS, STORAGE_BUFFER, DYNAMIC_READ, ALL_BARRIERS = 0x91B9, 0x8B82, 0x90D2, 0x88E9, -1


def main(shader, cases, functions, out):
    egl = ctypes.CDLL("libEGL.so.1")
    egl.eglGetPlatformDisplay.restype = egl.eglCreateContext.restype = egl.eglGetProcAddress.restype = c_void_p
    display = c_void_p(egl.eglGetPlatformDisplay(SURFACELESS, None, None))
    assert egl.eglInitialize(display, None, None) and egl.eglBindAPI(OPENGL), "Mesa has no OpenGL without a window"
    context = c_void_p(egl.eglCreateContext(display, None, None, (c_int * 5)(MAJOR, 4, MINOR, 3, END)))
    assert context and egl.eglMakeCurrent(display, None, None, context), "Mesa has no OpenGL 4.3"

    def gl(name, *arguments):
        return ctypes.CFUNCTYPE(c_int)(egl.eglGetProcAddress(f"gl{name}".encode()))(*arguments)

    program = gl("CreateShaderProgramv", COMPUTE_SHADER, 1, byref(c_char_p(Path(shader).read_bytes())))
    linked, log = c_int(), ctypes.create_string_buffer(4000)
    gl("GetProgramiv", program, LINK_STATUS, byref(linked))
    gl("GetProgramInfoLog", program, len(log), None, log)
    assert linked, log.value.decode()
    inputs = np.load(cases).astype(np.float32)
    results = np.full((int(functions), len(inputs), 4), np.nan, np.float32)
    for binding, array in enumerate((inputs, results)):
        gl("GenBuffers", 1, byref(buffer := c_uint()))
        gl("BindBufferBase", STORAGE_BUFFER, binding, buffer)
        gl("BufferData", STORAGE_BUFFER, c_ssize_t(array.nbytes), c_void_p(array.ctypes.data), DYNAMIC_READ)
    gl("UseProgram", program)
    gl("DispatchCompute", len(inputs), 1, 1)
    gl("MemoryBarrier", ALL_BARRIERS)
    gl("GetBufferSubData", STORAGE_BUFFER, c_ssize_t(0), c_ssize_t(results.nbytes), c_void_p(results.ctypes.data))
    np.save(out, results)


if __name__ == "__main__":
    main(*sys.argv[1:])
