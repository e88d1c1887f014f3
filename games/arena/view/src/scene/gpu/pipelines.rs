//! The render pipelines, and the bindings that they share.

use wgpu::{BindingType, CompareFunction, Face, ShaderStages, TextureFormat, VertexStepMode};

use super::batch::Instance;
use crate::scene::mesh::Vertex;
use crate::scene::places::GroundVertex;
use crate::scene::quality::Quality;

pub(super) const COLOUR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
const SHADER: &str = include_str!("scene.wgsl");

type Buffers = &'static [Option<wgpu::VertexBufferLayout<'static>>];

const SHAPE_BUFFERS: Buffers = &[
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Float32x3],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Instance>() as u64,
        step_mode: VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x3, 7 => Float32x4
        ],
    }),
];
const GROUND_BUFFERS: Buffers = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<GroundVertex>() as u64,
    step_mode: VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3],
})];

pub(super) struct Pipelines {
    pub(super) globals_layout: wgpu::BindGroupLayout,
    pub(super) shadow_layout: wgpu::BindGroupLayout,
    pub(super) shadow: wgpu::RenderPipeline,
    pub(super) figure: wgpu::RenderPipeline,
    pub(super) solid: wgpu::RenderPipeline,
    pub(super) outline: wgpu::RenderPipeline,
    pub(super) dithered: wgpu::RenderPipeline,
    pub(super) ground: wgpu::RenderPipeline,
    pub(super) sky: wgpu::RenderPipeline,
    pub(super) translucent: wgpu::RenderPipeline,
}

impl Pipelines {
    pub(super) fn new(device: &wgpu::Device, Quality { samples, bare, .. }: Quality) -> Self {
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("scene"),
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let map = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Depth,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let sampler = BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let globals_layout = bindings(device, ShaderStages::VERTEX_FRAGMENT, &[uniform]);
        let shadow_layout = bindings(device, ShaderStages::FRAGMENT, &[map, sampler]);

        let constants = [("SHADOWS", f64::from(!bare))];
        // One with no fragment shader draws the shadow map, and so cannot read it.
        let pipeline = |vertex, fragment: Option<&str>, buffers, cull_mode, blend: Option<wgpu::BlendState>| {
            let groups = [Some(&globals_layout), Some(&shadow_layout)];
            let (groups, count) = if fragment.is_some() { (&groups[..], samples) } else { (&groups[..1], 1) };
            let layout = wgpu::PipelineLayoutDescriptor { label: None, bind_group_layouts: groups, immediate_size: 0 };
            let targets = [Some(wgpu::ColorTargetState { blend, ..COLOUR.into() })];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(vertex),
                layout: Some(&device.create_pipeline_layout(&layout)),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers,
                },
                primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(blend.is_none()),
                    depth_compare: Some(CompareFunction::LessEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count, ..Default::default() },
                fragment: fragment.map(|entry_point| wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entry_point),
                    compilation_options: wgpu::PipelineCompilationOptions {
                        constants: &constants,
                        ..Default::default()
                    },
                    targets: &targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        let back = Some(Face::Back);
        let front = Some(Face::Front);
        let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        Self {
            shadow: pipeline("shadow_vertex", None, SHAPE_BUFFERS, back, None),
            figure: pipeline("solid_vertex", Some("figure_fragment"), SHAPE_BUFFERS, back, None),
            solid: pipeline("solid_vertex", Some("solid_fragment"), SHAPE_BUFFERS, back, None),
            outline: pipeline("outline_vertex", Some("plain_fragment"), SHAPE_BUFFERS, front, None),
            dithered: pipeline("solid_vertex", Some("dithered_fragment"), SHAPE_BUFFERS, back, None),
            ground: pipeline("ground_vertex", Some("ground_fragment"), GROUND_BUFFERS, None, None),
            sky: pipeline("sky_vertex", Some("sky_fragment"), &[], None, None),
            translucent: pipeline("translucent_vertex", Some("plain_fragment"), SHAPE_BUFFERS, None, blend),
            globals_layout,
            shadow_layout,
        }
    }
}

fn bindings(device: &wgpu::Device, visibility: ShaderStages, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

#[cfg(test)]
mod tests {
    use wgpu::naga::front::wgsl;
    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};

    #[test]
    fn the_shader_is_valid_without_optional_capabilities() {
        let module = wgsl::parse_str(super::SHADER).unwrap();
        Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
    }
}
