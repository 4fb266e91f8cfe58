"""Simulate and draw a fountain with moderngl: `python on_moderngl.py [PICTURE.ppm]`."""

import sys
from pathlib import Path

import moderngl
from fountain import COLORS, CORNERS, COUNT, PARTICLES, SCENE, SIDE, STEPS, save_picture

import shaderlayout

comp, vert, frag = (Path(__file__).with_name(f"fountain.{end}") for end in ("comp", "vert", "frag"))
compute, vertex = shaderlayout.load(comp, opengl=True), shaderlayout.load(vert, opengl=True)
scene, particles = compute.blocks["Scene"], compute.blocks["Particles"]
corners = shaderlayout.vertex_buffer(vertex, ["corner"])
colors = shaderlayout.vertex_buffer(
    vertex, ["color"], per_instance=True, formats={"color": "unorm8x4"}
)

without_display = {"backend": "egl"} if sys.platform == "linux" else {}
context = moderngl.create_context(standalone=True, require=450, **without_display)
scene_buffer = context.buffer(scene.pack(SCENE))
scene_buffer.bind_to_uniform_block(scene.binding)
particle_buffer = context.buffer(particles.pack({"items": PARTICLES}))
particle_buffer.bind_to_storage_buffer(particles.binding)

simulation = context.compute_shader(comp.read_text())
group_size, _, _ = compute.entry_point().workgroup_size
for _ in range(STEPS):
    simulation.run(-(-COUNT // group_size))
    context.memory_barrier()

program = context.program(vertex_shader=vert.read_text(), fragment_shader=frag.read_text())
content = [
    corners.for_moderngl(context.buffer(corners.pack(CORNERS)), program),
    colors.for_moderngl(context.buffer(colors.pack(COLORS)), program),
]
picture = context.simple_framebuffer((SIDE, SIDE))
picture.use()
picture.clear()
context.vertex_array(program, content).render(vertices=3, instances=COUNT)

pixels = picture.read(components=4)
save_picture(sys.argv[1] if len(sys.argv) > 1 else "fountain.ppm", pixels, bottom_up=True)
positions = particles.unpack(particle_buffer.read())["items"]["pos"]
print("mean position:", *(f"{mean:.3f}" for mean in positions.mean(axis=0)))
