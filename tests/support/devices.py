"""Devices to run shaders on. Mesa's software drivers serve where there is no GPU."""

import functools
import os
import tempfile

import pytest

from support.tools import need_module

os.environ.setdefault("XDG_RUNTIME_DIR", tempfile.gettempdir())  # Mesa complains without it.


@functools.cache
def webgpu_device():
    wgpu = need_module("wgpu")
    adapters = wgpu.gpu.enumerate_adapters_sync()
    adapters = [each for each in adapters if not each.info["backend_type"].startswith("OpenGL")]
    if not adapters:
        pytest.skip("needs a Vulkan driver, such as Mesa's lavapipe")
    features = [name for name in ("shader-f16", "shader-int64") if name in adapters[0].features]
    return adapters[0].request_device_sync(required_features=features)


def need_current_naga():
    """The last wgpu for Python 3.10 refuses some valid WGSL, and accepts some that is not."""
    if need_module("wgpu").version_info < (0, 33):
        pytest.skip("needs wgpu 0.33")


def dispatch(text, buffers):
    """Run `main` once. `buffers` are by binding, and must be exactly those that it uses."""
    device = webgpu_device()
    stage = {"module": device.create_shader_module(code=text), "entry_point": "main"}
    pipeline = device.create_compute_pipeline(layout="auto", compute=stage)
    entries = [{"binding": n, "resource": {"buffer": each}} for n, each in buffers.items()]
    group = device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)
    encoder = device.create_command_encoder()
    compute = encoder.begin_compute_pass()
    compute.set_pipeline(pipeline)
    compute.set_bind_group(0, group)
    compute.dispatch_workgroups(1)
    compute.end()
    device.queue.submit([encoder.finish()])


def opengl_context():
    context = _opengl_context()
    context.__enter__()  # Current again: wgpu's search for adapters leaves no context current.
    return context


@functools.cache
def _opengl_context():
    moderngl = need_module("moderngl")
    try:
        return moderngl.create_context(standalone=True, backend="egl", require=450)
    except Exception as error:
        pytest.skip(f"needs OpenGL 4.5 through EGL, such as Mesa's llvmpipe: {error}")
