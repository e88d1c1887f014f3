//! Puts the scene's picture behind the HUD. egui's own image would be blended, by a shader that on a software renderer
//! costs as much as the scene does.

use eframe::egui::{self, PaintCallbackInfo};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, RenderState};

const SHADER: &str = "
@group(0) @binding(0) var picture: texture_2d<f32>;
@group(0) @binding(1) var nearest: sampler;

struct Corner {
    @builtin(position) clip: vec4<f32>,
    @location(0) place: vec2<f32>,
}

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Corner {
    let place = vec2(f32(index & 1u) * 2.0, f32(index & 2u));
    return Corner(vec4(place * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0), place);
}

@fragment
fn as_it_is(corner: Corner) -> @location(0) vec4<f32> {
    return textureSampleLevel(picture, nearest, corner.place, 0.0);
}

@fragment
fn for_srgb(corner: Corner) -> @location(0) vec4<f32> {
    return vec4(pow(textureSampleLevel(picture, nearest, corner.place, 0.0).rgb, vec3(2.2)), 1.0);
}
";

pub(crate) struct Backdrop {
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

struct Draw(wgpu::RenderPipeline, wgpu::BindGroup);

impl Backdrop {
    pub(crate) fn new(RenderState { device, target_format, .. }: &RenderState) -> Self {
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("backdrop"), source });
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some("backdrop"),
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some(if target_format.is_srgb() { "for_srgb" } else { "as_it_is" }),
                compilation_options: Default::default(),
                targets: &[Some((*target_format).into())],
            }),
            multiview_mask: None,
            cache: None,
        });
        Self { pipeline, sampler: device.create_sampler(&Default::default()) }
    }

    /// Stretches `picture`, which is gamma-encoded, over the window.
    pub(crate) fn show(&self, ui: &egui::Ui, device: &wgpu::Device, picture: &wgpu::TextureView) {
        let entries = [
            wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(picture) },
            wgpu::BindGroupEntry { binding: 1, resource: wgpu::BindingResource::Sampler(&self.sampler) },
        ];
        let layout = self.pipeline.get_bind_group_layout(0);
        let group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
        ui.painter().add(Callback::new_paint_callback(ui.ctx().content_rect(), Draw(self.pipeline.clone(), group)));
    }
}

impl CallbackTrait for Draw {
    fn paint(&self, _: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, _: &CallbackResources) {
        pass.set_pipeline(&self.0);
        pass.set_bind_group(0, &self.1, &[]);
        pass.draw(0..3, 0..1);
    }
}
