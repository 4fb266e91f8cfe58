"""Simulate and draw a fountain with wgpu-py: `python on_wgpu.py [PICTURE.ppm]`."""

import sys
from pathlib import Path

import wgpu
from fountain import COLORS, CORNERS, COUNT, PARTICLES, SCENE, SIDE, STEPS, save_picture

import shaderlayout

path = Path(__file__).with_name("fountain.wgsl")
shader = shaderlayout.load(path)
scene, particles = shader.blocks["scene"], shader.blocks["particles"]
corners = shaderlayout.vertex_buffer(shader, ["corner"])
colors = shaderlayout.vertex_buffer(
    shader, ["color"], per_instance=True, formats={"color": "unorm8x4"}
)

device = wgpu.gpu.request_adapter_sync().request_device_sync()
module = device.create_shader_module(code=path.read_text())


def upload(data, usage):
    return device.create_buffer_with_data(data=data, usage=usage)


def layout_and_group(stages, **buffers):
    """The pipeline layout that some stages need, and a bind group of the buffers by their names."""
    linked = shaderlayout.link(*((shader, stage) for stage in stages))
    layouts = [device.create_bind_group_layout(entries=each) for each in linked.for_wgpu()]
    entries = [
        {"binding": linked.binding(name).binding, "resource": {"buffer": buffer}}
        for name, buffer in buffers.items()
    ]
    group = device.create_bind_group(layout=layouts[0], entries=entries)
    return device.create_pipeline_layout(bind_group_layouts=layouts), group


scene_buffer = upload(scene.pack(SCENE), "UNIFORM")
particle_buffer = upload(particles.pack(PARTICLES), "STORAGE|COPY_SRC")
layout, simulated = layout_and_group(["compute"], scene=scene_buffer, particles=particle_buffer)
simulation = device.create_compute_pipeline(layout=layout, compute={"module": module})
layout, drawn = layout_and_group(["vertex", "fragment"], scene=scene_buffer, drawn=particle_buffer)
drawing = device.create_render_pipeline(
    layout=layout,
    vertex={"module": module, "buffers": [corners.for_wgpu(), colors.for_wgpu()]},
    fragment={"module": module, "targets": [{"format": "rgba8unorm"}]},
)
picture = device.create_texture(
    size=(SIDE, SIDE, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT|COPY_SRC"
)
encoder = device.create_command_encoder()

steps = encoder.begin_compute_pass()
steps.set_pipeline(simulation)
steps.set_bind_group(0, simulated)
group_size, _, _ = shader.entry_point(stage="compute").workgroup_size
for _ in range(STEPS):
    steps.dispatch_workgroups(-(-COUNT // group_size))
steps.end()

frame = encoder.begin_render_pass(
    color_attachments=[{"view": picture.create_view(), "load_op": "clear", "store_op": "store"}]
)
frame.set_pipeline(drawing)
frame.set_bind_group(0, drawn)
frame.set_vertex_buffer(0, upload(corners.pack(CORNERS), "VERTEX"))
frame.set_vertex_buffer(1, upload(colors.pack(COLORS), "VERTEX"))
frame.draw(3, COUNT)
frame.end()
device.queue.submit([encoder.finish()])

pixels = device.queue.read_texture({"texture": picture}, {"bytes_per_row": 4 * SIDE}, picture.size)
save_picture(sys.argv[1] if len(sys.argv) > 1 else "fountain.ppm", pixels)
positions = particles.unpack(device.queue.read_buffer(particle_buffer))["pos"]
print("mean position:", *(f"{mean:.3f}" for mean in positions.mean(axis=0)))
