//! The part of wgpu 28's public types that generated code names, as a crate that rustc builds alone.
//! Printing a value shows a test what the real crate would have been given.

use core::num::{NonZeroU32, NonZeroU64};

pub type BufferAddress = u64;
pub type BufferSize = NonZeroU64;

#[derive(Debug)]
pub struct ShaderStages(pub u32);

impl ShaderStages {
    pub const VERTEX: Self = Self(1);
    pub const FRAGMENT: Self = Self(2);
    pub const COMPUTE: Self = Self(4);

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Debug)] $item)* };
}

types! {
    pub struct BindGroupLayoutDescriptor<'a> {
        pub label: Option<&'a str>,
        pub entries: &'a [BindGroupLayoutEntry],
    }
    pub struct BindGroupLayoutEntry {
        pub binding: u32,
        pub visibility: ShaderStages,
        pub ty: BindingType,
        pub count: Option<NonZeroU32>,
    }
    pub enum BindingType {
        Buffer { ty: BufferBindingType, has_dynamic_offset: bool, min_binding_size: Option<BufferSize> },
        Sampler(SamplerBindingType),
        Texture { sample_type: TextureSampleType, view_dimension: TextureViewDimension, multisampled: bool },
        StorageTexture { access: StorageTextureAccess, format: TextureFormat, view_dimension: TextureViewDimension },
        AccelerationStructure { vertex_return: bool },
        ExternalTexture,
    }
    pub enum BufferBindingType { Uniform, Storage { read_only: bool } }
    pub enum SamplerBindingType { Filtering, NonFiltering, Comparison }
    pub enum TextureSampleType { Float { filterable: bool }, Depth, Sint, Uint }
    pub enum TextureViewDimension { D1, D2, D2Array, Cube, CubeArray, D3 }
    pub enum StorageTextureAccess { WriteOnly, ReadOnly, ReadWrite, Atomic }
    pub enum TextureFormat {
        R8Unorm, R8Snorm, R8Uint, R8Sint, Rg8Unorm, Rg8Snorm, Rg8Uint, Rg8Sint,
        Rgba8Unorm, Rgba8Snorm, Rgba8Uint, Rgba8Sint, Bgra8Unorm,
        R16Unorm, R16Snorm, R16Uint, R16Sint, R16Float, Rg16Unorm, Rg16Snorm, Rg16Uint, Rg16Sint,
        Rg16Float, Rgba16Unorm, Rgba16Snorm, Rgba16Uint, Rgba16Sint, Rgba16Float,
        R32Uint, R32Sint, R32Float, Rg32Uint, Rg32Sint, Rg32Float, Rgba32Uint, Rgba32Sint, Rgba32Float,
        Rgb10a2Uint, Rgb10a2Unorm, Rg11b10Ufloat, R64Uint,
    }
    pub struct VertexBufferLayout<'a> {
        pub array_stride: BufferAddress,
        pub step_mode: VertexStepMode,
        pub attributes: &'a [VertexAttribute],
    }
    pub struct VertexAttribute {
        pub format: VertexFormat,
        pub offset: BufferAddress,
        pub shader_location: u32,
    }
    pub enum VertexStepMode { Vertex, Instance }
    pub enum VertexFormat {
        Uint8, Uint8x2, Uint8x4, Sint8, Sint8x2, Sint8x4, Unorm8, Unorm8x2, Unorm8x4, Snorm8, Snorm8x2,
        Snorm8x4, Uint16, Uint16x2, Uint16x4, Sint16, Sint16x2, Sint16x4, Unorm16, Unorm16x2, Unorm16x4,
        Snorm16, Snorm16x2, Snorm16x4, Float16, Float16x2, Float16x4, Float32, Float32x2, Float32x3,
        Float32x4, Uint32, Uint32x2, Uint32x3, Uint32x4, Sint32, Sint32x2, Sint32x3, Sint32x4, Float64,
        Float64x2, Float64x3, Float64x4, Unorm10_10_10_2, Unorm8x4Bgra,
    }
}
