#[repr(C)]
pub struct Corner {
    position: [f32; 2],
    uv: [u16; 2],
}

impl Corner {
    const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as wgpu::BufferAddress,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Unorm16x2],
    };
}

#[repr(C)]
pub struct Sprite {
    center: [f32; 2],
    depth: f32, // This was added, and the table below was not changed.
    tint: [u8; 4],
}

impl Sprite {
    const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as wgpu::BufferAddress,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![2 => Float32x2, 3 => Unorm8x4],
    };
}
