//! The menu: Solo or With friends at the start, and the same choices during play.

mod friends;
mod quit;
mod realm;
mod travel;

use arena_game::{Character, MAX_TIER, Profile};
use coop_client::{Event, Hud, HudRealm, Phase, Standing};
use eframe::egui::{self, Align2, Button, RichText, TextEdit, Ui, vec2};

use self::realm::RealmPages;
use crate::theme::{self, DIM, GOLD, RED};
use crate::{ExtraPage, Start};

const WIDTH: f32 = 360.0;
/// With its card, it just fits the smallest layout.
const EXTRA_SIZE: egui::Vec2 = vec2(1040.0, 650.0);
const CONTROLS: [[&str; 3]; 16] = [
    ["", "Keys and mouse", "Gamepad"],
    ["Move", "W A S D", "Left stick"],
    ["Camera", "Mouse, arrows", "Right stick"],
    ["Attack", "Left click, J", "X"],
    ["Guard", "Right click, K", "LB"],
    ["Dodge", "Shift, L", "B"],
    ["Jump", "Space", "A"],
    ["Skills", "1, 2, 3", "RT, LT, up"],
    ["More skills", "4, 5, 6", "Left, right, down"],
    ["Lock on", "Q, Tab", "RB"],
    ["Use, revive", "E, held to revive", "Y"],
    ["Ping", "G", "Right stick in"],
    ["Bag", "I", "Left stick in"],
    ["Skip a scene", "X", "Back"],
    ["Call the host", "C", "Down"],
    ["Chat", "Enter", ""],
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    Main,
    Friends,
    Gate,
    Controls,
    /// Asks a new character whether to play the introduction, on the way to friends or else to solo play.
    Introduction {
        friends: bool,
    },
    Extra,
    /// Asks a host what becomes of their friends.
    Quit,
}

/// What the player chose this frame.
#[derive(Default)]
pub(crate) struct Choices {
    /// Console commands: the menu can do nothing that the console cannot.
    pub(crate) lines: Vec<String>,
    pub(crate) character: Option<Character>,
}

pub(crate) struct Menu {
    page: Option<Page>,
    /// Play has not begun.
    title: bool,
    is_demo: bool,
    name: String,
    code: String,
    /// A link code or a recovery phrase, for a realm.
    proof: String,
    realm: RealmPages,
    tier: u8,
    problem: Option<String>,
    copied: bool,
    rejoining: bool,
    extra: Option<Box<dyn ExtraPage>>,
}

impl Menu {
    pub(crate) fn new(start: Start, name: String, extra: Option<Box<dyn ExtraPage>>) -> Self {
        let title = start == Start::Menu;
        Self {
            page: title.then_some(Page::Main),
            title,
            is_demo: start == Start::Demo,
            name,
            code: String::new(),
            proof: String::new(),
            realm: RealmPages::default(),
            tier: 1,
            problem: None,
            copied: false,
            rejoining: false,
            extra,
        }
    }

    pub(crate) fn is_open(&self) -> bool {
        self.page.is_some()
    }

    pub(crate) fn is_title(&self) -> bool {
        self.title
    }

    /// Opens it, or goes back one page.
    pub(crate) fn toggle(&mut self) {
        if self.realm.back() {
            return;
        }
        self.go((self.title || self.page != Some(Page::Main)).then_some(Page::Main));
    }

    pub(crate) fn note(&mut self, event: &Event) {
        match event {
            Event::Refused { message, .. } | Event::Error { message, .. } if self.is_open() => {
                (self.problem, self.rejoining) = (Some(message.clone()), false)
            }
            // A guest is in, or a friend wants an answer.
            Event::Joined if !self.code.is_empty() || std::mem::take(&mut self.rejoining) => {
                self.code.clear();
                self.go(None);
            }
            Event::LoggedIn { .. } if self.title || self.page == Some(Page::Friends) => {
                self.code.clear();
                self.proof.clear();
                self.go(None);
            }
            Event::Secret { message, .. } if self.is_open() => self.realm.show_secret(message),
            Event::Proposal { .. } if self.title => self.go(None),
            _ => {}
        }
    }

    /// `paused` says that being open has stopped the fight.
    pub(crate) fn show(&mut self, context: &egui::Context, party: &Hud, profile: &Profile, paused: bool) -> Choices {
        let mut choices = Choices::default();
        let Some(page) = self.page else {
            return choices;
        };
        let realm = party.realm.as_ref().filter(|_| page == Page::Main);
        // These grow when a friend joins, and no button may move under the pointer then.
        let grows = matches!(page, Page::Friends | Page::Gate) || realm.is_some();
        let (anchor, offset) = match (self.title && page != Page::Extra, grows) {
            (true, true) => (Align2::LEFT_TOP, vec2(90.0, 70.0)),
            (true, false) => (Align2::LEFT_CENTER, vec2(90.0, 0.0)),
            (false, true) => (Align2::CENTER_TOP, vec2(0.0, 60.0)),
            (false, false) => (Align2::CENTER_CENTER, vec2(0.0, 0.0)),
        };
        egui::Area::new(egui::Id::unique(("menu", page == Page::Extra))).anchor(anchor, offset).show(context, |ui| {
            theme::card().show(ui, |ui| {
                if page != Page::Extra {
                    ui.set_width(WIDTH);
                    let heading = match realm {
                        Some(realm) => self.realm.title(realm),
                        None if paused => "Paused".into(),
                        None => "kh2coop arena".into(),
                    };
                    ui.heading(RichText::new(heading).color(GOLD));
                }
                match page {
                    Page::Extra => return self.extra(ui),
                    Page::Main if let Some(realm) = realm => self.in_realm(ui, realm, &mut choices),
                    Page::Main => self.main(ui, party, profile, &mut choices),
                    Page::Friends => self.friends(ui, party, &mut choices),
                    Page::Introduction { friends } => self.introduction(ui, friends, &mut choices),
                    Page::Gate => friends::gate(ui, party, &mut choices),
                    Page::Controls => controls(ui),
                    Page::Quit => quit::choices(ui, party, &mut choices),
                }
                if let Some(problem) = &self.problem {
                    ui.label(RichText::new(problem).color(RED));
                }
                if page != Page::Main && wide(ui, "Back") {
                    self.go(Some(Page::Main));
                }
            });
        });
        if !choices.lines.is_empty() {
            self.problem = None;
        }
        choices
    }

    fn main(&mut self, ui: &mut Ui, party: &Hud, profile: &Profile, choices: &mut Choices) {
        ui.horizontal(|ui| {
            ui.add_sized([48.0, 32.0], egui::Label::new("Name"));
            if ui.add(TextEdit::singleline(&mut self.name).char_limit(24).desired_width(f32::INFINITY)).lost_focus() {
                choices.lines.push(format!("/name {}", self.name));
            }
        });
        ui.add_enabled_ui(party.phase != Phase::Run, |ui| {
            ui.columns(Character::ALL.len(), |columns| {
                for (ui, character) in columns.iter_mut().zip(Character::ALL) {
                    let button = Button::new(character.name()).selected(character == profile.character);
                    if ui.add_sized([ui.available_width(), 34.0], button).clicked() {
                        choices.character = Some(character);
                    }
                }
            });
        });
        ui.label(
            RichText::new(format!("{}. Level {}.", profile.character.talent(), profile.level())).small().color(DIM),
        );
        self.rejoin(ui, party, choices);
        let solo = party.standing == Standing::Solo;
        let asks = self.title && solo && profile.is_new();
        if wide(
            ui,
            if !self.title {
                "Resume"
            } else if solo {
                "Solo"
            } else {
                "Play"
            },
        ) {
            self.go(asks.then_some(Page::Introduction { friends: false }));
        }
        if !self.title && solo && wide(ui, "Invite friends") {
            self.code.clear();
            choices.lines.push("/host".into());
            self.go(Some(Page::Friends));
        }
        if wide(ui, if !self.title && solo { "Join a friend" } else { "With friends" }) {
            self.go(Some(if asks { Page::Introduction { friends: true } } else { Page::Friends }));
        }
        if !self.title {
            if party.watching.is_none() {
                self.runs(ui, party, choices);
            }
            self.travel(ui, party, choices);
        }
        self.other_pages(ui);
        if wide(ui, "Quit") && !self.ask_before_quitting(party) {
            choices.lines.push("/quit".into());
        }
    }

    fn in_realm(&mut self, ui: &mut Ui, realm: &HudRealm, choices: &mut Choices) {
        let is_first = self.realm.is_first(realm);
        if is_first && wide(ui, "Resume") {
            self.go(None);
        }
        if let Some(line) = self.realm.show(ui, realm) {
            choices.lines.push(line);
            if self.realm.is_first(realm) {
                self.go(None);
            }
        }
        if is_first {
            self.other_pages(ui);
            choices.lines.extend(wide(ui, "Quit").then(|| "/quit".into()));
        }
    }

    fn other_pages(&mut self, ui: &mut Ui) {
        let (extra, controls) = match self.extra.as_ref().map(|extra| extra.title()) {
            None => (false, wide(ui, "Controls")),
            Some(title) if self.title => {
                let button = Button::new(RichText::new(title).size(24.0).color(theme::INK)).fill(GOLD);
                (ui.add_sized([WIDTH, 52.0], button).clicked(), wide(ui, "Controls"))
            }
            // In a full party the pause menu has no room for another row.
            Some(title) => {
                let row = ui.horizontal(|ui| {
                    let extra = ui.add_sized([WIDTH - 138.0, 36.0], Button::new(title)).clicked();
                    (extra, ui.add_sized([130.0, 36.0], Button::new("Controls")).clicked())
                });
                row.inner
            }
        };
        if extra && let Some(page) = &mut self.extra {
            page.open();
            self.go(Some(Page::Extra));
        } else if controls {
            self.go(Some(Page::Controls));
        }
    }

    fn introduction(&mut self, ui: &mut Ui, friends: bool, choices: &mut Choices) {
        ui.label("This character is new. Play the short introduction first? It takes a minute, and pays for something from the shop.");
        if wide(ui, "Play the introduction") {
            choices.lines.push("/intro".into());
            self.go(None);
        }
        if wide(ui, "Skip it") {
            choices.lines.push("/intro skip".into());
            self.go(friends.then_some(Page::Friends));
        }
    }

    fn extra(&mut self, ui: &mut Ui) {
        let Some(extra) = &mut self.extra else {
            return;
        };
        ui.set_min_size(EXTRA_SIZE);
        ui.set_max_size(EXTRA_SIZE);
        let title = |ui: &mut Ui| ui.heading(RichText::new(extra.title()).color(GOLD));
        let (_, back) = egui::Sides::new().height(46.0).show(ui, title, |ui| ui.button("Back").clicked());
        extra.show(ui);
        if back {
            self.go(Some(Page::Main));
        }
    }

    fn runs(&mut self, ui: &mut Ui, party: &Hud, choices: &mut Choices) {
        let on_run = party.me().is_some_and(|me| me.on_run);
        let mut line = None;
        if party.phase == Phase::Run {
            let (label, command) = if on_run { ("Give up the run", "/go hideout") } else { ("Join the run", "/yes") };
            line = wide(ui, label).then(|| command.into());
        } else {
            ui.horizontal(|ui| {
                self.tier = (self.tier - u8::from(ui.button("−").clicked())).max(1);
                let start =
                    ui.add_sized([WIDTH - 96.0, 36.0], Button::new(format!("Enter the arena, tier {}", self.tier)));
                line = start.clicked().then(|| format!("/propose arena {}", self.tier));
                self.tier = (self.tier + u8::from(ui.button("+").clicked())).min(MAX_TIER);
            });
        }
        if let Some(line) = line {
            choices.lines.push(line);
            self.go(None);
        }
    }

    fn go(&mut self, page: Option<Page>) {
        self.title &= page.is_some();
        self.page = page;
        self.realm = RealmPages::default();
        self.problem = None;
        self.copied = false;
    }
}

fn controls(ui: &mut Ui) {
    egui::Grid::new("controls").spacing([14.0, 6.0]).show(ui, |ui| {
        for [action, keys, pad] in CONTROLS {
            ui.label(RichText::new(action).color(GOLD));
            ui.label(keys);
            ui.label(RichText::new(pad).color(DIM));
            ui.end_row();
        }
    });
}

fn wide(ui: &mut Ui, label: &str) -> bool {
    ui.add_sized([WIDTH, 36.0], Button::new(label)).clicked()
}
