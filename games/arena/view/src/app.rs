//! The window's frame: the interface, with a graphics device, gamepads and speakers around it.

use arena_game::World;
use eframe::egui::{self, ViewportCommand};
use eframe::egui_wgpu::RenderState;

use crate::Graphics;
use crate::backdrop::Backdrop;
use crate::input::{self, Layout, PadState};
use crate::interface::Interface;
use crate::scene::{Camera, Scene};
use crate::settings::Screen;
use crate::sound::Sound;

pub(crate) struct App<'a, 'b> {
    interface: Interface<'a, 'b>,
    picture: Picture,
    read_pads: Box<dyn FnMut() -> PadState>,
    is_fullscreen: bool,
}

/// The 3D scene behind the interface.
struct Picture {
    gpu: RenderState,
    scene: Scene,
    backdrop: Backdrop,
    /// The setting, as it last was. Until it changes, the command line's choice may stand in its place.
    setting: Graphics,
}

impl<'a, 'b> App<'a, 'b> {
    pub(crate) fn new(
        creation: &eframe::CreationContext,
        mut interface: Interface<'a, 'b>,
        graphics: Graphics,
    ) -> Option<Self> {
        let gpu = creation.wgpu_render_state.clone()?;
        let setting = interface.settings().screen.graphics;
        let scene = Scene::new(&gpu.device, if graphics == Graphics::Auto { setting } else { graphics });
        let picture = Picture { backdrop: Backdrop::new(&gpu), gpu, scene, setting };
        interface.set_layout(Layout::of_system());
        interface.set_sound(Sound::open());
        Some(Self { interface, picture, read_pads: input::open_pads(), is_fullscreen: false })
    }
}

impl Picture {
    fn draw(&mut self, ui: &egui::Ui, world: &World, camera: &Camera, screen: &Screen) {
        let RenderState { device, queue, .. } = &self.gpu;
        if self.setting != screen.graphics {
            self.setting = screen.graphics;
            self.scene = Scene::new(device, screen.graphics);
        }
        let pixels = ui.ctx().content_rect().size() * ui.ctx().pixels_per_point();
        let size = [pixels.x, pixels.y].map(|pixels| pixels.max(1.0) as u32);
        self.backdrop.show(ui, device, self.scene.draw(device, queue, size, world, camera, screen.colour_blind));
    }
}

impl eframe::App for App<'_, '_> {
    fn raw_input_hook(&mut self, _: &egui::Context, raw: &mut egui::RawInput) {
        // The player may have changed it in another window.
        if raw.events.contains(&egui::Event::WindowFocused(true)) {
            self.interface.set_layout(Layout::of_system());
        }
        self.interface.begin_frame(raw, (self.read_pads)());
    }

    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if self.interface.is_quitting() {
            context.send_viewport_cmd(ViewportCommand::Close);
        } else if context.input(|input| input.viewport().close_requested()) && self.interface.ask_before_closing() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            // It may have been closed from the task bar, where nobody would see the question.
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
        if self.is_fullscreen != self.interface.settings().screen.fullscreen {
            self.is_fullscreen = !self.is_fullscreen;
            context.send_viewport_cmd(ViewportCommand::Fullscreen(self.is_fullscreen));
        }
        context.request_repaint();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.interface.show(ui, |ui, world, camera, screen| self.picture.draw(ui, world, camera, screen));
    }
}
