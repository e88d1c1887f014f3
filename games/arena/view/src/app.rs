//! One frame of the window.

use arena_game::{Controls, World};
use coop_client::Event;
use eframe::egui::{self, Color32, CursorGrab, Rect, TextureId, ViewportCommand, pos2};
use eframe::egui_wgpu::RenderState;

use crate::chat::Chat;
use crate::hud::{self, Overlay};
use crate::input::{Devices, Hands};
use crate::menu::Menu;
use crate::orbit::{Orbit, portrait};
use crate::pace::Table;
use crate::scene::{Camera, Scene};
use crate::{ExtraPage, Start, cutscene};

const RESULTS_SECONDS: f64 = 6.0;

pub(crate) struct App<'a, 'b> {
    table: &'a Table<'b>,
    gpu: RenderState,
    scene: Scene,
    /// The scene's texture as egui knows it, and its size.
    picture: Option<(TextureId, [u32; 2])>,
    devices: Devices,
    orbit: Orbit,
    menu: Menu,
    chat: Chat,
    /// The mouse steers the camera.
    captured: bool,
    /// Who dealt what in the last encounter, and when it ended.
    results: Option<(f64, Vec<coop_client::Share>)>,
}

impl<'a, 'b> App<'a, 'b> {
    pub(crate) fn new(
        creation: &eframe::CreationContext,
        table: &'a Table<'b>,
        start: Start,
        extra: Option<Box<dyn ExtraPage>>,
    ) -> Option<Self> {
        let gpu = creation.wgpu_render_state.clone()?;
        let menu = Menu::new(start, table.lock().player.session.name().to_string(), extra);
        let (scene, devices, orbit, chat) =
            (Scene::new(&gpu.device), Devices::default(), Orbit::default(), Chat::default());
        Some(Self { table, gpu, scene, picture: None, devices, orbit, menu, chat, captured: false, results: None })
    }

    /// A click on the scene takes the mouse, and a menu, the chat box or another window gives it back.
    fn read_hands(&mut self, context: &egui::Context) -> Hands {
        let busy = self.menu.is_open() || self.chat.is_typing();
        let hands = context.input(|input| self.devices.read(input, self.captured));
        let captured = !busy && context.input(|input| input.focused && (self.captured || input.pointer.any_pressed()));
        if std::mem::replace(&mut self.captured, captured) != captured {
            let grab = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            context.send_viewport_cmd(ViewportCommand::CursorGrab(if captured { grab } else { CursorGrab::None }));
            context.send_viewport_cmd(ViewportCommand::CursorVisible(!captured));
        }
        if hands.menu && !self.chat.is_typing() {
            self.menu.toggle();
        }
        if busy { Hands::default() } else { hands }
    }

    fn draw_scene(&mut self, ui: &egui::Ui, world: &World, camera: &Camera) {
        let (screen, device) = (ui.ctx().content_rect(), &self.gpu.device);
        let size =
            [screen.width(), screen.height()].map(|points| (points * ui.ctx().pixels_per_point()).max(1.0) as u32);
        let view = self.scene.draw(device, &self.gpu.queue, size, world, camera);
        let mut renderer = self.gpu.renderer.write();
        if let Some((outgrown, _)) = self.picture.take_if(|(_, old)| *old != size) {
            renderer.free_texture(&outgrown);
        }
        let (picture, _) = self
            .picture
            .get_or_insert_with(|| (renderer.register_native_texture(device, view, wgpu::FilterMode::Nearest), size));
        ui.painter().image(*picture, screen, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
}

impl eframe::App for App<'_, '_> {
    fn raw_input_hook(&mut self, _: &egui::Context, raw: &mut egui::RawInput) {
        self.devices.poll(raw, self.menu.is_open());
    }

    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if self.table.lock().player.is_quitting() {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
        context.request_repaint();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        // The layout is made for 1280 by 720, and keeps its share of any other window.
        let size = context.content_rect().size() * context.zoom_factor();
        context.set_zoom_factor((((size.y / 720.0).min(size.x / 1100.0)) * 20.0).round().max(1.0) / 20.0);
        let hands = self.read_hands(&context);

        // Drawing can be slow, so it works on a copy and leaves the game free to run.
        let mut running = self.table.lock();
        running.player.arena.set_menu(self.menu.is_open());
        running.play(
            Controls { walk: self.orbit.to_world(hands.walk), look: self.orbit.yaw(), held: hands.held },
            hands.tapped,
        );
        if let Some(yes) = hands.answer.filter(|_| running.player.session.owes_answer()) {
            running.player.session.answer(yes);
        }
        let events = std::mem::take(&mut running.unseen);
        let paused = running.player.arena.is_paused();
        let (mut world, party, profile) =
            (running.player.arena.world().clone(), running.player.hud(), running.player.arena.profile().clone());
        drop(running);

        let (now, dt) = context.input(|input| (input.time, input.stable_dt));
        for event in &events {
            self.menu.note(event);
            self.chat.note(now, event);
            if let Event::EncounterCleared { damage } = event {
                self.results = Some((now, damage.clone()));
            }
        }
        self.results.take_if(|(ended, _)| now - *ended > RESULTS_SECONDS);
        let camera = cutscene::stage(&mut world).unwrap_or_else(|| {
            let (hero, own) = (&world.heroes[0], self.orbit.follow(dt, hands.turn, &world.heroes[0], &world));
            if self.menu.is_title() { portrait(hero) } else { own }
        });
        self.draw_scene(ui, &world, &camera);

        let mut lines = Vec::new();
        lines.extend((hands.skip && party.scene.is_some()).then(|| "/skip".into()));
        lines.extend((hands.call && party.at_trigger).then(|| "/call".into()));
        if !self.menu.is_title() {
            let overlay =
                Overlay { painter: ui.painter(), screen: context.content_rect(), world: &world, party: &party };
            hud::draw(&overlay, &camera, &profile, self.results.as_ref().map(|(_, shares)| &shares[..]));
            lines.extend(self.chat.show(&overlay, now, !self.menu.is_open()));
        }
        let choices = self.menu.show(&context, &party, &profile, paused);
        let mut running = self.table.lock();
        lines.iter().chain(&choices.lines).for_each(|line| running.player.command(line));
        choices.character.into_iter().for_each(|character| running.player.arena.choose(character));
    }
}
