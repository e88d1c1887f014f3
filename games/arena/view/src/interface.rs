//! All that the player sees and steers, but for the 3D picture: it reads their hands, plays a frame and shows it.

use arena_coop::{Editing, Ping, Takings};
use arena_game::{Controls, Lesson, Profile, World};
use coop_client::{Event, Hud, Preferences};
use eframe::egui::output::OutputEvent;
use eframe::egui::{self, CursorGrab, ViewportCommand};

use crate::chat::Chat;
use crate::editor::{self, Change, Editor};
use crate::hud::{self, Moment, Overlay};
use crate::input::{Action, Devices, Hands, Layout, PadState};
use crate::menu::{Choices, Menu};
use crate::orbit::{Orbit, portrait};
use crate::pace::Table;
use crate::panels::{Facts, Panels};
use crate::scene::Camera;
use crate::settings::{self, Screen, Settings};
use crate::sound::{Cue, Sound, Surroundings};
use crate::{ExtraPage, Start, cutscene, shake, theme};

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

pub(crate) struct Interface<'a, 'b> {
    table: &'a Table<'b>,
    settings: Preferences<Settings>,
    devices: Devices,
    sound: Option<Sound>,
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
    /// Its memory is used again.
    last_hud: Hud,
}

impl<'a, 'b> Interface<'a, 'b> {
    pub(crate) fn new(table: &'a Table<'b>, start: Start, extra: Option<Box<dyn ExtraPage>>) -> Self {
        let session = &mut table.lock().player.session;
        let (settings, problems) = Preferences::<Settings>::open(&session.folder().join(settings::FILE));
        let clashes = settings.get().clashes().into_iter().map(|(one, other)| {
            format!("{} and {} use the same key or button. See Settings.", one.title(), other.title())
        });
        let problems = Vec::from_iter(problems.into_iter().chain(clashes));
        if !problems.is_empty() {
            session.tell_error(problems.join(" "));
        }
        Self {
            table,
            settings,
            devices: Devices::default(),
            sound: None,
            orbit: Orbit::default(),
            menu: Menu::new(start, session.name().to_string(), extra),
            chat: Chat::default(),
            panels: Panels::default(),
            editor: None,
            captured: false,
            won_at: None,
            last_hud: Hud::default(),
        }
    }

    pub(crate) fn settings(&self) -> &Settings {
        self.settings.get()
    }

    pub(crate) fn set_layout(&mut self, layout: Layout) {
        self.devices.set_layout(layout);
    }

    pub(crate) fn set_sound(&mut self, sound: Option<Sound>) {
        self.sound = sound;
    }

    pub(crate) fn is_quitting(&self) -> bool {
        self.table.lock().player.is_quitting()
    }

    /// The player wants to close the window. True if they are asked something first, and each question comes once.
    pub(crate) fn ask_before_closing(&mut self) -> bool {
        self.panels.close();
        match &mut self.editor {
            _ if self.menu.is_asking_before_quitting() => false,
            Some(editor) if editor.has_changes() && !editor.has_asked_before_closing() => {
                editor.ask_before_closing();
                true
            }
            _ => self.menu.ask_before_quitting(&self.table.lock().player.hud()),
        }
    }

    /// Call it before egui sees a frame's input.
    pub(crate) fn begin_frame(&mut self, raw: &mut egui::RawInput, pad: PadState) {
        if !self.menu.is_listening() {
            return self.devices.begin_frame(raw, pad, self.is_in_a_menu());
        }
        if let Some(caught) = self.devices.catch(raw, pad) {
            let mut settings = self.settings.get().clone();
            self.menu.bind(caught, &mut settings);
            self.settings.set(settings);
        }
    }

    /// Plays and shows one frame.
    pub(crate) fn show(&mut self, ui: &mut egui::Ui, draw_scene: impl FnOnce(&egui::Ui, &World, &Camera, &Screen)) {
        let context = ui.ctx().clone();
        let (hands, for_editor) = self.read_hands(&context);
        let mut shot = self.play(&hands);
        self.apply_style(&context, &shot.party);
        let camera = self.aim_camera(&context, &hands, &mut shot);
        draw_scene(ui, &shot.world, &camera, &self.settings.get().screen);

        let now = context.input(|input| input.time);
        let mut lines = self.answer_hands(&hands, &shot);
        let prompts = self.devices.prompts(self.settings.get());
        let Shot { world, party, profile, takings, town, pings, events, lesson, paused } = &shot;
        let facts = Facts { world, party, profile, takings, town, prompts, lesson: *lesson, paused: *paused };
        for event in events {
            self.menu.note(event);
            self.chat.note(now, event, world.stage.destination.place.name());
            self.panels.note(event, &facts);
            match (event, &mut self.editor) {
                (Event::EncounterCleared { .. }, _) => self.won_at = Some(now).filter(|_| !self.panels.shows_results()),
                (Event::Error { message, .. }, Some(editor)) => editor.problem = Some(message.clone()),
                _ => {}
            }
        }

        let mut change = None;
        if !self.menu.is_title() {
            let screen = context.content_rect();
            let lens = camera.view_projection(screen.aspect_ratio());
            let overlay = Overlay { painter: ui.painter(), screen, world, party, town, pings, lens, prompts };
            let watching = self.orbit.watching();
            let just_won = self.won_at.is_some_and(|at| now - at < WON_SECONDS);
            let covered = self.menu.is_open() || self.panels.is_open();
            let may_chat = !covered && !self.editor.as_ref().is_some_and(Editor::is_asking);
            let is_wide = self.menu.is_wide() || self.panels.is_open();
            let mut hud_start = None;
            match &mut self.editor {
                Some(editor) if !covered => change = editor.show(&overlay, &for_editor, &mut lines),
                _ if is_wide => {}
                _ if covered => hud::draw_beside_the_menu(&overlay, profile),
                _ => hud_start = hud::draw(&overlay, profile, &Moment { watching, lesson: *lesson, just_won }),
            }
            let asks_to_chat = !prompts.uses_pad && (hands.did(Action::Chat) || for_editor.did(Action::Chat));
            if !is_wide || self.chat.is_typing() {
                lines.extend(self.chat.show(&overlay, now, may_chat, asks_to_chat));
            }
            if let Some(start) = hud_start {
                hud::draw_labels(&overlay, start);
            }
        }
        lines.extend(self.panels.show(&context, &facts));
        let choices = self.menu.show(&context, &facts, self.settings.get());

        if let Some(sound) = &mut self.sound {
            let heard = Surroundings { world, camera: &camera, pings, events, menu: menu_cue(&context) };
            sound.follow(&heard, &self.settings.get().volume);
        }
        self.carry_out(&lines, choices, change);
        self.last_hud = shot.party;
    }

    fn is_in_a_menu(&self) -> bool {
        self.menu.is_open() || self.panels.is_open() || self.editor.as_ref().is_some_and(Editor::is_asking)
    }

    fn apply_style(&self, context: &egui::Context, party: &Hud) {
        let screen = &self.settings.get().screen;
        theme::set_colour_blind(context, screen.colour_blind);
        // The layout is made for 1280 by 720, and keeps its share of any other window.
        let size = context.content_rect().size() * context.zoom_factor();
        let fit = (size.y / 720.0).min(size.x / 1100.0);
        // These fill the screen as it is.
        let is_crowded = self.menu.fills_the_screen() || (self.is_in_a_menu() && Panels::has_popup(party));
        let scale = if is_crowded { screen.scale.factor().min(1.0) } else { screen.scale.factor() };
        context.set_zoom_factor((fit * scale * 20.0).round().max(1.0) / 20.0);
    }

    /// Returns what is for the hero, and what is for the editor.
    fn read_hands(&mut self, context: &egui::Context) -> (Hands, Hands) {
        let typing = self.chat.is_typing() || context.text_edit_focused();
        let busy = self.is_in_a_menu() || self.chat.is_typing() || self.editor.is_some();
        let hands = self.devices.read(context, self.captured, self.settings.get());
        self.capture_mouse(context, busy);
        if hands.menu && !self.chat.is_typing() {
            self.go_back();
        } else if hands.did(Action::Bag) && !typing && !self.menu.is_open() {
            self.panels.toggle_bag();
        }
        // The popup can be answered over a panel.
        let answers = [Action::Yes, Action::No].into_iter().filter(|&answer| hands.did(answer));
        match (busy, typing) {
            (false, _) => (hands, Hands::default()),
            (true, false) => (Hands { actions: answers.collect(), ..Hands::default() }, hands),
            (true, true) => Default::default(),
        }
    }

    /// A click on the scene takes the mouse, and a menu, the chat box or another window gives it back.
    fn capture_mouse(&mut self, context: &egui::Context, busy: bool) {
        let captured = !busy && context.input(|input| input.focused && (self.captured || input.pointer.any_pressed()));
        if std::mem::replace(&mut self.captured, captured) != captured {
            let grab = if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            context.send_viewport_cmd(ViewportCommand::CursorGrab(if captured { grab } else { CursorGrab::None }));
            context.send_viewport_cmd(ViewportCommand::CursorVisible(!captured));
        }
    }

    /// Esc or Start.
    fn go_back(&mut self) {
        match &mut self.editor {
            _ if self.panels.is_open() => self.panels.close(),
            // The menu has several ways to leave, each of which would lose the draft.
            Some(editor) if editor.has_changes() && !self.menu.is_open() => editor.toggle_question(),
            _ => self.menu.toggle(),
        }
    }

    /// Plays one frame of the game.
    fn play(&mut self, hands: &Hands) -> Shot {
        let mut running = self.table.lock();
        running.player.arena.set_menu(self.menu.is_open());
        let walk = self.orbit.to_world(hands.walk);
        let aim = self.orbit.aim(running.player.arena.hero().position);
        running.play(Controls { walk, look: self.orbit.yaw(), aim: Some(aim), held: hands.held }, hands.tapped);
        let session = &mut running.player.session;
        if (hands.did(Action::Yes) || hands.did(Action::No)) && session.owes_answer() {
            session.answer(hands.did(Action::Yes));
        }
        self.menu.follow_name(session.name());
        if self.menu.shows_recent() {
            session.look_for_friends();
        }
        let events = std::mem::take(&mut running.unseen);
        let arena = &running.player.arena;
        let party = running.player.session.next_hud(std::mem::take(&mut self.last_hud), arena);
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

    /// It also poses the shot's world, for a scene or a spectator.
    fn aim_camera(&mut self, context: &egui::Context, hands: &Hands, Shot { world, party, .. }: &mut Shot) -> Camera {
        // A spectator sees it all as the watched player does.
        let duelist = party.realm.as_ref().and_then(|realm| realm.duel.as_ref()?.watching);
        let watched = (party.watching.or(duelist))
            .and_then(|seat| world.heroes.iter().position(|it| usize::from(it.id.0) == seat.index()));
        if let Some(index) = watched {
            world.heroes.swap(0, index);
            world.heroes.remove(index);
        }
        if let Some(camera) = cutscene::stage(world) {
            return camera;
        }
        let subject = self.orbit.subject(world, hands.did(Action::LockOn));
        let own = self.orbit.follow(context.input(|input| input.stable_dt), hands.turn, subject, world);
        match (self.menu.is_title(), self.editor.is_some()) {
            (true, _) => portrait(subject),
            (false, true) => editor::CAMERA,
            (false, false) => shake::shaken(own, world, self.settings.get().camera.shake.factor()),
        }
    }

    /// What the buttons ask for beyond moving the hero, as console commands.
    fn answer_hands(&mut self, hands: &Hands, Shot { world, party, .. }: &Shot) -> Vec<String> {
        if let Some(watched) = party.watching {
            let players = party.members.iter().filter(|member| member.connected);
            let next =
                players.clone().find(|member| member.seat > watched).or(players.min_by_key(|member| member.seat));
            return Vec::from_iter(next.filter(|_| hands.did(Action::LockOn)).map(|it| format!("/go @{}", it.name)));
        }
        if let Some(station) = world.station_in_reach().filter(|_| hands.did(Action::Use)) {
            self.panels.open_station(station);
        }
        let skips = hands.did(Action::Skip) && party.scene.is_some();
        if hands.did(Action::Chat) && !skips && self.devices.prompts(self.settings.get()).uses_pad {
            self.menu.open_phrases();
        }
        let from = self.orbit.watching().and_then(|id| world.hero(id)).unwrap_or(&world.heroes[0]);
        let locked = from.target.and_then(|mark| world.enemy(mark)).map(|enemy| enemy.position);
        let spot = locked.unwrap_or_else(|| world.stage.clip(from.position, self.orbit.aim(from.position)));
        let call = (hands.did(Action::Call) && party.at_trigger).then(|| "/call".into());
        let ping = hands.did(Action::Ping).then(|| format!("/ping {:.0} {:.0}", spot.x, spot.z));
        [skips.then(|| "/skip".into()), call, ping].into_iter().flatten().collect()
    }

    fn carry_out(&mut self, lines: &[String], choices: Choices, change: Option<Change>) {
        let player = &mut self.table.lock().player;
        for line in lines.iter().chain(&choices.lines) {
            player.command(line);
        }
        if let Some(character) = choices.character {
            player.arena.choose(character);
        }
        if let Some(settings) = choices.settings {
            self.settings.set(settings);
        }
        if let Some(failure) = self.settings.poll_failure() {
            player.session.tell_error(failure);
        }
        if let Some((editor, change)) = self.editor.as_mut().zip(change) {
            editor.problem = player.arena.edit_town(|town| change.apply(town)).err().map(|error| error.to_string());
        }
    }
}

fn menu_cue(context: &egui::Context) -> Option<Cue> {
    context.output(|output| {
        output.events.iter().find_map(|event| match event {
            OutputEvent::Clicked(_) => Some(Cue::MenuPress),
            OutputEvent::FocusGained(_) => Some(Cue::MenuMove),
            _ => None,
        })
    })
}
