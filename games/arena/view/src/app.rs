//! One frame of the window.

use arena_coop::{Editing, Ping, Takings};
use arena_game::{Button, Controls, Lesson, Profile, World};
use coop_client::{Event, Hud};
use eframe::egui::{self, CursorGrab, ViewportCommand};
use eframe::egui_wgpu::RenderState;

use crate::backdrop::Backdrop;
use crate::chat::Chat;
use crate::editor::{self, Change, Editor};
use crate::hud::{self, Moment, Overlay};
use crate::input::{Devices, Hands};
use crate::menu::Menu;
use crate::orbit::{Orbit, portrait};
use crate::pace::Table;
use crate::panels::{Facts, Panels};
use crate::scene::{Camera, Scene};
use crate::{ExtraPage, Start, cutscene};

const WON_SECONDS: f64 = 6.0;

/// Drawing can be slow, so it works on a copy and leaves the game free to run.
struct Shot {
    world: World,
    party: Hud,
    profile: Profile,
    takings: Takings,
    town: Editing,
    pings: Vec<Ping>,
    events: Vec<Event>,
    lesson: Option<Lesson>,
    paused: bool,
}

pub(crate) struct App<'a, 'b> {
    table: &'a Table<'b>,
    gpu: RenderState,
    scene: Scene,
    backdrop: Backdrop,
    devices: Devices,
    orbit: Orbit,
    menu: Menu,
    chat: Chat,
    panels: Panels,
    /// While the player has the lease on the town.
    editor: Option<Editor>,
    /// The mouse steers the camera.
    captured: bool,
    /// When the last fight was won.
    won_at: Option<f64>,
}

impl<'a, 'b> App<'a, 'b> {
    pub(crate) fn new(
        creation: &eframe::CreationContext,
        table: &'a Table<'b>,
        start: Start,
        graphics: crate::Graphics,
        extra: Option<Box<dyn ExtraPage>>,
    ) -> Option<Self> {
        let gpu = creation.wgpu_render_state.clone()?;
        let menu = Menu::new(start, table.lock().player.session.name().to_string(), extra);
        let scene = Scene::new(&gpu.device, graphics);
        let devices = Devices::default();
        let orbit = Orbit::default();
        let chat = Chat::default();
        Some(Self {
            table,
            backdrop: Backdrop::new(&gpu),
            gpu,
            scene,
            devices,
            orbit,
            menu,
            chat,
            panels: Panels::default(),
            editor: None,
            captured: false,
            won_at: None,
        })
    }

    /// A click on the scene takes the mouse, and a menu, the chat box or another window gives it back. Returns
    /// what is for the hero, and what is for the editor.
    fn read_hands(&mut self, context: &egui::Context) -> (Hands, Hands) {
        let typing = self.chat.is_typing() || context.egui_wants_keyboard_input();
        let busy = self.menu.is_open() || self.chat.is_typing() || self.panels.is_open() || self.editor.is_some();
        let hands = context.input(|input| self.devices.read(input, self.captured));
        let captured = !busy && context.input(|input| input.focused && (self.captured || input.pointer.any_pressed()));
        if std::mem::replace(&mut self.captured, captured) != captured {
            let grab = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            context.send_viewport_cmd(ViewportCommand::CursorGrab(if captured { grab } else { CursorGrab::None }));
            context.send_viewport_cmd(ViewportCommand::CursorVisible(!captured));
        }
        match (hands.menu && !self.chat.is_typing(), self.panels.is_open()) {
            (true, true) => self.panels.close(),
            (true, false) => self.menu.toggle(),
            (false, _) if hands.bag && !typing && !self.menu.is_open() => self.panels.toggle_bag(),
            (false, _) => {}
        }
        // The popup can be answered over a panel, but a gamepad's arrows then steer that.
        let answer = hands
            .answer
            .filter(|_| !typing && context.input(|it| it.key_pressed(egui::Key::Y) || it.key_pressed(egui::Key::N)));
        match (busy, self.chat.is_typing()) {
            (false, _) => (hands, Hands::default()),
            (true, false) => (Hands { answer, ..Hands::default() }, hands),
            (true, true) => Default::default(),
        }
    }

    /// Plays one frame of the game.
    fn play(&mut self, hands: &Hands) -> Shot {
        let mut running = self.table.lock();
        running.player.arena.set_menu(self.menu.is_open());
        let walk = self.orbit.to_world(hands.walk);
        let aim = self.orbit.aim(running.player.arena.hero().position);
        running.play(Controls { walk, look: self.orbit.yaw(), aim: Some(aim), held: hands.held }, hands.tapped);
        if let Some(yes) = hands.answer.filter(|_| running.player.session.owes_answer()) {
            running.player.session.answer(yes);
        }
        let events = std::mem::take(&mut running.unseen);
        let arena = &running.player.arena;
        let party = running.player.hud();
        self.editor = arena.town().is_editing().then(|| self.editor.take().unwrap_or_default());
        Shot {
            world: arena.world().clone(),
            party,
            profile: arena.profile().clone(),
            takings: arena.takings().clone(),
            town: arena.town().editing(),
            pings: arena.pings().here().collect(),
            events,
            lesson: arena.lesson(),
            paused: arena.is_paused(),
        }
    }

    fn note(&mut self, now: f64, event: &Event, facts: &Facts) {
        self.menu.note(event);
        self.chat.note(now, event, facts.world.stage.destination.place.name());
        self.panels.note(event, facts);
        match (event, &mut self.editor) {
            (Event::EncounterCleared { .. }, _) => self.won_at = Some(now).filter(|_| !self.panels.shows_results()),
            (Event::Error { message, .. }, Some(editor)) => editor.problem = Some(message.clone()),
            _ => {}
        }
    }

    /// What the buttons ask for beyond moving the hero, as console commands.
    fn answer_hands(&mut self, hands: &Hands, Shot { world, party, .. }: &Shot) -> Vec<String> {
        if let Some(watched) = party.watching {
            let players = party.members.iter().filter(|member| member.connected);
            let next =
                players.clone().find(|member| member.seat > watched).or(players.min_by_key(|member| member.seat));
            return Vec::from_iter(
                next.filter(|_| hands.tapped.has(Button::LockOn)).map(|it| format!("/go @{}", it.name)),
            );
        }
        if let Some(station) = world.station_in_reach().filter(|_| hands.tapped.has(Button::Help)) {
            self.panels.open_station(station);
        }
        let from = self.orbit.watching().and_then(|id| world.hero(id)).unwrap_or(&world.heroes[0]);
        let locked = from.target.and_then(|mark| world.enemy(mark)).map(|enemy| enemy.position);
        let spot = locked.unwrap_or_else(|| world.stage.clip(from.position, self.orbit.aim(from.position)));
        let skip = (hands.skip && party.scene.is_some()).then(|| "/skip".into());
        let call = (hands.call && party.at_trigger).then(|| "/call".into());
        [skip, call, hands.ping.then(|| format!("/ping {:.0} {:.0}", spot.x, spot.z))].into_iter().flatten().collect()
    }

    fn draw_scene(&mut self, ui: &egui::Ui, world: &World, camera: &Camera) {
        let screen = ui.ctx().content_rect();
        let device = &self.gpu.device;
        let size =
            [screen.width(), screen.height()].map(|points| (points * ui.ctx().pixels_per_point()).max(1.0) as u32);
        self.backdrop.show(ui, device, self.scene.draw(device, &self.gpu.queue, size, world, camera));
    }
}

impl eframe::App for App<'_, '_> {
    fn raw_input_hook(&mut self, _: &egui::Context, raw: &mut egui::RawInput) {
        self.devices.poll(raw, self.menu.is_open() || self.panels.is_open());
    }

    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let running = self.table.lock();
        if running.player.is_quitting() {
            context.send_viewport_cmd(ViewportCommand::Close);
        } else if context.input(|input| input.viewport().close_requested())
            && !self.menu.is_asking_before_quitting()
            && self.menu.ask_before_quitting(&running.player.hud())
        {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            // It may have been closed from the task bar, where nobody would see the question.
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.panels.close();
        }
        context.request_repaint();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let context = ui.ctx().clone();
        // The layout is made for 1280 by 720, and keeps its share of any other window.
        let size = context.content_rect().size() * context.zoom_factor();
        context.set_zoom_factor((((size.y / 720.0).min(size.x / 1100.0)) * 20.0).round().max(1.0) / 20.0);
        let (hands, for_editor) = self.read_hands(&context);
        let mut shot = self.play(&hands);

        // A spectator sees it all as the watched player does.
        let duelist = shot.party.realm.as_ref().and_then(|realm| realm.duel.as_ref()?.watching);
        let watched = (shot.party.watching.or(duelist))
            .and_then(|seat| shot.world.heroes.iter().position(|it| usize::from(it.id.0) == seat.index()));
        if let Some(index) = watched {
            shot.world.heroes.swap(0, index);
            shot.world.heroes.remove(index);
        }
        let (now, dt) = context.input(|input| (input.time, input.stable_dt));
        let camera = cutscene::stage(&mut shot.world).unwrap_or_else(|| {
            let subject = self.orbit.subject(&shot.world, hands.tapped.has(Button::LockOn));
            let own = self.orbit.follow(dt, hands.turn, subject, &shot.world);
            match (self.menu.is_title(), self.editor.is_some()) {
                (true, _) => portrait(subject),
                (false, true) => editor::CAMERA,
                (false, false) => own,
            }
        });
        let Shot { world, party, profile, takings, town, pings, .. } = &shot;
        let facts = Facts { world, party, profile, takings, town };
        for event in &shot.events {
            self.note(now, event, &facts);
        }
        self.draw_scene(ui, world, &camera);

        let mut lines = self.answer_hands(&hands, &shot);
        let mut change = None;
        if !self.menu.is_title() {
            let screen = context.content_rect();
            let lens = camera.view_projection(screen.aspect_ratio());
            let overlay = Overlay { painter: ui.painter(), screen, world, party, town, pings, lens };
            let watching = self.orbit.watching();
            let just_won = self.won_at.is_some_and(|at| now - at < WON_SECONDS);
            let covered = self.menu.is_open() || self.panels.is_open();
            match &mut self.editor {
                Some(editor) if !covered => change = editor.show(&overlay, &for_editor, &mut lines),
                _ => hud::draw(&overlay, profile, &Moment { watching, lesson: shot.lesson, just_won, covered }),
            }
            lines.extend(self.chat.show(&overlay, now, !covered));
        }
        lines.extend(self.panels.show(&context, &facts));
        let choices = self.menu.show(&context, party, profile, shot.paused);

        let player = &mut self.table.lock().player;
        for line in lines.iter().chain(&choices.lines) {
            player.command(line);
        }
        if let Some(character) = choices.character {
            player.arena.choose(character);
        }
        if let Some((editor, change)) = self.editor.as_mut().zip(change) {
            let result = player.arena.edit_town(|town| match change {
                Change::Place(thing, cell) => town.place(thing, cell),
                Change::Take(cell) => town.take(cell).map(drop),
            });
            editor.problem = result.err().map(|error| error.to_string());
        }
    }
}
