//! Draws parts and the ground with wgpu, within the limits of WebGL2.

mod batch;
mod globals;
mod pipelines;

use std::ops::Range;

use arena_game::{Destination, Driver, Place, Stage, World};
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureUsages, TextureView};

use super::Camera;
use super::mesh::{DETAILS, Geometry, Mesh};
use super::pen::Part;
use super::places::{self, Climate};
use super::quality::Quality;
use batch::{Batches, Pass};
use globals::{Globals, sun_projection};
use pipelines::{COLOUR, DEPTH, Pipelines};

/// The textures that have the size of the picture.
struct Target {
    size: [u32; 2],
    colour: TextureView,
    multisampled: Option<TextureView>,
    depth: TextureView,
}

impl Target {
    fn new(device: &wgpu::Device, size: [u32; 2], samples: u32) -> Self {
        let shown = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
        Self {
            size,
            colour: attachment(device, size, COLOUR, 1, shown),
            multisampled: (samples > 1).then(|| attachment(device, size, COLOUR, samples, TextureUsages::empty())),
            depth: attachment(device, size, DEPTH, samples, TextureUsages::empty()),
        }
    }
}

struct Ground {
    destination: Destination,
    vertices: wgpu::Buffer,
    count: u32,
}

impl Ground {
    fn new(device: &wgpu::Device, stage: &Stage) -> Self {
        let vertices = places::ground(stage);
        let destination = stage.destination;
        Self { destination, vertices: filled(device, &vertices, BufferUsages::VERTEX), count: vertices.len() as u32 }
    }

    /// The two ends of the passage share one ground.
    fn serves(&self, destination: Destination) -> bool {
        self.destination == destination
            || (self.destination.place.neighbour().is_some() && destination.place.neighbour().is_some())
    }
}

pub(super) struct Renderer {
    quality: Quality,
    pipelines: Pipelines,
    globals: wgpu::Buffer,
    globals_group: wgpu::BindGroup,
    shadow_map: TextureView,
    shadow_group: wgpu::BindGroup,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// The indices of each mesh at each detail.
    shapes: Vec<Range<u32>>,
    instances: wgpu::Buffer,
    ground: Ground,
    target: Target,
}

impl Renderer {
    pub(super) fn new(device: &wgpu::Device, quality: Quality) -> Self {
        let pipelines = Pipelines::new(device, quality);
        let mut geometry = Geometry::default();
        let mut shapes = Vec::new();
        for mesh in Mesh::ALL {
            for detail in 0..DETAILS {
                let first = geometry.indices.len() as u32;
                geometry.append(mesh.geometry(detail));
                shapes.push(first..geometry.indices.len() as u32);
            }
        }
        let globals = writable(device, size_of::<Globals>(), BufferUsages::UNIFORM);
        let shadow_map = attachment(device, [quality.shadow_texels; 2], DEPTH, 1, TextureUsages::TEXTURE_BINDING);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let shadow = [BindingResource::TextureView(&shadow_map), BindingResource::Sampler(&sampler)];
        Self {
            globals_group: group(device, &pipelines.globals_layout, [globals.as_entire_binding()]),
            shadow_group: group(device, &pipelines.shadow_layout, shadow),
            vertices: filled(device, &geometry.vertices, BufferUsages::VERTEX),
            indices: filled(device, &geometry.indices, BufferUsages::INDEX),
            instances: writable(device, 1 << 18, BufferUsages::VERTEX),
            ground: Ground::new(device, &Stage::new(Place::Hideout.into(), Driver::Here)),
            target: Target::new(device, [1, 1], quality.samples),
            quality,
            pipelines,
            globals,
            shadow_map,
            shapes,
        }
    }

    pub(super) fn draw(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        size: [u32; 2],
        world: &World,
        camera: &Camera,
        parts: &[Part],
    ) -> &TextureView {
        let aspect = size[0].max(1) as f32 / size[1].max(1) as f32;
        let size = size
            .map(|side| (side as f32 * self.quality.resolution) as u32)
            .map(|side| side.clamp(1, device.limits().max_texture_dimension_2d));
        if self.target.size != size {
            self.target = Target::new(device, size, self.quality.samples);
        }
        if !self.ground.serves(world.stage.destination) {
            self.ground = Ground::new(device, &world.stage);
        }
        let climate = Climate::new(world, camera);
        let view = camera.view_projection(aspect);
        let sun = sun_projection(climate.to_sun, camera, self.quality.shadow_texels);
        queue.write_buffer(&self.globals, 0, bytemuck::bytes_of(&Globals::new(&climate, camera.eye, view, sun)));

        let batches = Batches::new(parts, camera.eye, view, sun, self.quality);
        let bytes: &[u8] = bytemuck::cast_slice(&batches.instances);
        if self.instances.size() < bytes.len() as u64 {
            self.instances = writable(device, bytes.len().next_power_of_two(), BufferUsages::VERTEX);
        }
        queue.write_buffer(&self.instances, 0, bytes);

        let mut encoder = device.create_command_encoder(&Default::default());
        self.draw_shadows(&mut encoder, &batches);
        self.draw_picture(&mut encoder, &batches);
        queue.submit([encoder.finish()]);
        &self.target.colour
    }

    fn draw_shadows(&self, encoder: &mut wgpu::CommandEncoder, batches: &Batches) {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("shadows"),
            depth_stencil_attachment: Some(cleared_depth(&self.shadow_map, wgpu::StoreOp::Store)),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.globals_group, &[]);
        self.draw_shapes(&mut pass, &self.pipelines.shadow, batches.draws(Pass::Shadow));
    }

    fn draw_picture(&self, encoder: &mut wgpu::CommandEncoder, batches: &Batches) {
        let Target { colour, multisampled, depth, .. } = &self.target;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some("scene"),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: multisampled.as_ref().unwrap_or(colour),
                depth_slice: None,
                resolve_target: multisampled.as_ref().map(|_| colour),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
            })],
            depth_stencil_attachment: Some(cleared_depth(depth, wgpu::StoreOp::Discard)),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.globals_group, &[]);
        pass.set_bind_group(1, &self.shadow_group, &[]);
        // Roughly front to back, so that few pixels are shaded twice.
        self.draw_shapes(&mut pass, &self.pipelines.figure, batches.draws(Pass::Figure));
        self.draw_shapes(&mut pass, &self.pipelines.solid, batches.draws(Pass::Solid));
        self.draw_shapes(&mut pass, &self.pipelines.outline, batches.draws(Pass::Outline));
        self.draw_shapes(&mut pass, &self.pipelines.dithered, batches.draws(Pass::Dithered));
        pass.set_pipeline(&self.pipelines.ground);
        pass.set_vertex_buffer(0, self.ground.vertices.slice(..));
        pass.draw(0..self.ground.count, 0..1);
        pass.set_pipeline(&self.pipelines.sky);
        pass.draw(0..3, 0..1);
        let translucent = batches.draws(Pass::Film).chain(batches.draws(Pass::Glow));
        self.draw_shapes(&mut pass, &self.pipelines.translucent, translucent);
    }

    fn draw_shapes(
        &self,
        pass: &mut wgpu::RenderPass,
        pipeline: &wgpu::RenderPipeline,
        draws: impl Iterator<Item = (usize, Range<u32>)>,
    ) {
        pass.set_pipeline(pipeline);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, self.instances.slice(..));
        for (shape, instances) in draws {
            pass.draw_indexed(self.shapes[shape].clone(), 0, instances);
        }
    }
}

fn attachment(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("scene"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn cleared_depth(view: &TextureView, store: wgpu::StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store });
    wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None }
}

fn filled(device: &wgpu::Device, items: &[impl bytemuck::Pod], usage: BufferUsages) -> wgpu::Buffer {
    let contents = bytemuck::cast_slice(items);
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: Some("scene"), contents, usage })
}

fn writable(device: &wgpu::Device, size: usize, usage: BufferUsages) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("scene"),
        size: size as u64,
        usage: usage | BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

fn group<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("scene"), layout, entries: &entries })
}
