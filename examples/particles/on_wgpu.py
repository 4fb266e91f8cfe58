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
simulation = device.create_compute_pipeline(layout="auto", compute={"module": module})
drawing = device.create_render_pipeline(
    layout="auto",
    vertex={"module": module, "buffers": [corners.for_wgpu(), colors.for_wgpu()]},
    fragment={"module": module, "targets": [{"format": "rgba8unorm"}]},
)
picture = device.create_texture(
    size=(SIDE, SIDE, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT|COPY_SRC"
)


def upload(data, usage):
    return device.create_buffer_with_data(data=data, usage=usage)


def bind_group(pipeline, **buffers):
    entries = [
        {"binding": shader.blocks[name].binding, "resource": {"buffer": buffer}}
        for name, buffer in buffers.items()
    ]
    return device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries)


scene_buffer = upload(scene.pack(SCENE), "UNIFORM")
particle_buffer = upload(particles.pack(PARTICLES), "STORAGE|COPY_SRC")
encoder = device.create_command_encoder()

steps = encoder.begin_compute_pass()
steps.set_pipeline(simulation)
steps.set_bind_group(0, bind_group(simulation, scene=scene_buffer, particles=particle_buffer))
group_size, _, _ = shader.entry_point(stage="compute").workgroup_size
for _ in range(STEPS):
    steps.dispatch_workgroups(-(-COUNT // group_size))
steps.end()

frame = encoder.begin_render_pass(
    color_attachments=[{"view": picture.create_view(), "load_op": "clear", "store_op": "store"}]
)
frame.set_pipeline(drawing)
frame.set_bind_group(0, bind_group(drawing, scene=scene_buffer, drawn=particle_buffer))
frame.set_vertex_buffer(0, upload(corners.pack(CORNERS), "VERTEX"))
frame.set_vertex_buffer(1, upload(colors.pack(COLORS), "VERTEX"))
frame.draw(3, COUNT)
frame.end()
device.queue.submit([encoder.finish()])

pixels = device.queue.read_texture({"texture": picture}, {"bytes_per_row": 4 * SIDE}, picture.size)
save_picture(sys.argv[1] if len(sys.argv) > 1 else "fountain.ppm", pixels)
positions = particles.unpack(device.queue.read_buffer(particle_buffer))["pos"]
print("mean position:", *(f"{mean:.3f}" for mean in positions.mean(axis=0)))
