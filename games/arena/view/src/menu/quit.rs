//! A host who quits chooses what becomes of the party.

use coop_client::Hud;
use eframe::egui::{RichText, Ui};

use super::{Choices, Menu, Page, wide};
use crate::theme::DIM;

impl Menu {
    /// Opens the question if this player hosts friends, and returns whether it did.
    pub(crate) fn ask_before_quitting(&mut self, party: &Hud) -> bool {
        let must_ask = hosts_friends(party) && !self.is_demo;
        if must_ask {
            self.go(Some(Page::Quit));
        }
        must_ask
    }

    pub(crate) fn is_asking_before_quitting(&self) -> bool {
        self.page == Some(Page::Quit)
    }
}

pub(super) fn choices(ui: &mut Ui, party: &Hud, choices: &mut Choices) {
    if !hosts_friends(party) {
        ui.label("You are no longer hosting anyone.");
        if wide(ui, "Quit") {
            choices.lines.push("/quit".into());
        }
        return;
    }
    ui.label("You are hosting. What should happen to the party when you quit?");
    if wide(ui, "Hand it over, and quit") {
        choices.lines.push("/quit".into());
    }
    ui.label(RichText::new("A friend's game takes over, and they play on.").small().color(DIM));
    if wide(ui, "End it, and quit") {
        choices.lines.push("/end".into());
        choices.lines.push("/quit".into());
    }
    ui.label(RichText::new("Everyone goes home, and keeps what they have earned.").small().color(DIM));
}

fn hosts_friends(party: &Hud) -> bool {
    party.hosts && party.friends().next().is_some()
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use arena_coop::Player;
    use arena_game::Controls;
    use coop_client::{DataDir, Event, Network, Options};
    use eframe::egui::{self, PointerButton, Pos2, RawInput, Rect, Shape, vec2};

    use super::*;
    use crate::Start;
    use crate::input::Devices;
    use crate::panels::Facts;
    use crate::settings::Settings;

    /// A player with the menu open, and no window.
    struct Screen {
        player: Player,
        menu: Menu,
        context: egui::Context,
        _folder: tempfile::TempDir,
    }

    impl Screen {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            let player = Player::open(DataDir::open(folder.path()).unwrap(), Options::new(Network::Local)).unwrap();
            let mut menu = Menu::new(Start::Playing, "Player".into(), None);
            menu.toggle();
            Self { player, menu, context: egui::Context::default(), _folder: folder }
        }

        /// Draws the menu once, and returns each text in it with its place.
        fn draw(&mut self, events: Vec<egui::Event>) -> Vec<(String, Pos2)> {
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1280.0, 720.0)));
            let mut output = self.context.run_ui(RawInput { events, screen_rect, ..RawInput::default() }, |ui| {
                let arena = &self.player.arena;
                let (settings, devices) = (Settings::default(), Devices::default());
                let facts = Facts {
                    world: arena.world(),
                    party: &self.player.hud(),
                    profile: arena.profile(),
                    takings: arena.takings(),
                    town: &arena.town().editing(),
                    prompts: devices.prompts(&settings),
                    lesson: None,
                    paused: false,
                };
                let choices = self.menu.show(ui.ctx(), &facts, &settings);
                for line in choices.lines {
                    self.player.command(&line);
                }
            });
            output.textures_delta.clear();
            let texts = output.shapes.iter().filter_map(|clipped| match &clipped.shape {
                Shape::Text(text) => Some((text.galley.text().to_owned(), text.visual_bounding_rect().center())),
                _ => None,
            });
            texts.collect()
        }

        fn click(&mut self, label: &str) {
            // A page is measured before it is put in its place.
            self.draw(Vec::new());
            self.draw(Vec::new());
            let texts = self.draw(Vec::new());
            let pos = texts.iter().find(|(text, _)| text == label).unwrap_or_else(|| panic!("{label}: {texts:?}")).1;
            for pressed in [true, false] {
                let modifiers = egui::Modifiers::NONE;
                self.draw(vec![egui::Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers }]);
            }
        }
    }

    /// Plays both until `first` has an event for which `wanted` gives something.
    fn play_until<T>(first: &mut Screen, second: &mut Screen, wanted: impl Fn(Event) -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            assert!(Instant::now() < deadline, "it never happened");
            std::thread::sleep(first.player.until_next_frame());
            first.player.frame(Controls::default());
            second.player.frame(Controls::default());
            if let Some(found) = std::iter::from_fn(|| first.player.session.poll_event()).find_map(&wanted) {
                return found;
            }
        }
    }

    fn invite_code(event: Event) -> Option<String> {
        if let Event::Invite { code, .. } = event { Some(code) } else { None }
    }

    fn host_and_guest() -> (Screen, Screen) {
        let mut host = Screen::new();
        let mut guest = Screen::new();
        host.player.session.host();
        let code = play_until(&mut host, &mut guest, invite_code);
        guest.player.session.join(&code);
        play_until(&mut guest, &mut host, |event| (event == Event::Joined).then_some(()));
        play_until(&mut host, &mut guest, |event| matches!(event, Event::MemberJoined { .. }).then_some(()));
        (host, guest)
    }

    #[test]
    fn a_host_can_hand_the_party_over() {
        let (mut host, mut guest) = host_and_guest();
        host.click("Quit");
        assert!(!host.player.is_quitting());
        host.click("Hand it over, and quit");
        assert!(host.player.is_quitting());
        play_until(&mut guest, &mut host, invite_code);
    }

    #[test]
    fn a_host_can_end_the_party() {
        let (mut host, mut guest) = host_and_guest();
        host.click("Quit");
        host.click("End it, and quit");
        assert!(host.player.is_quitting());
        play_until(&mut guest, &mut host, |event| matches!(event, Event::Left { .. }).then_some(()));
    }

    #[test]
    fn a_guest_or_a_player_alone_is_not_asked() {
        let (_host, guest) = host_and_guest();
        for mut screen in [guest, Screen::new()] {
            screen.click("Quit");
            assert!(screen.player.is_quitting());
        }
    }
}
