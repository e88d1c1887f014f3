//! The menu: Solo or With friends at the start, and the same choices during play.

mod friends;
mod quit;
mod realm;
mod settings;
mod travel;
mod words;

use arena_game::{Character, MAX_TIER};
use coop_client::{Event, Hud, HudRealm, Phase, Standing};
use eframe::egui::{self, Align2, Button, RichText, TextEdit, Ui, vec2};

use self::realm::RealmPages;
use self::settings::SettingsPage;
use crate::input::Caught;
use crate::panels::{Facts, Panels, advise_level};
use crate::settings::Settings;
use crate::theme::{self, DIM, GOLD, RED};
use crate::widgets;
use crate::{ExtraPage, Start};

const WIDTH: f32 = 360.0;
const TOP_MARGIN: f32 = 40.0;
/// With its card, it just fits the smallest layout.
const EXTRA_SIZE: egui::Vec2 = vec2(1040.0, 650.0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Page {
    Main,
    Friends,
    Gate,
    Settings,
    /// For chat with a gamepad.
    Phrases,
    /// For spelling it with a gamepad.
    Name,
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
    pub(crate) settings: Option<Settings>,
}

pub(crate) struct Menu {
    page: Option<Page>,
    /// Play has not begun.
    title: bool,
    is_demo: bool,
    name: String,
    /// While it is being spelt, in case the player backs out.
    name_before: Option<String>,
    code: String,
    /// A link code or a recovery phrase, for a realm.
    proof: String,
    realm: RealmPages,
    settings: SettingsPage,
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
            name_before: None,
            code: String::new(),
            proof: String::new(),
            realm: RealmPages::default(),
            settings: SettingsPage::default(),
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

    /// A name can also be changed in the chat box, or be refused.
    pub(crate) fn follow_name(&mut self, name: &str) {
        if !self.is_open() {
            name.clone_into(&mut self.name);
        }
    }

    pub(crate) fn is_title(&self) -> bool {
        self.title
    }

    pub(crate) fn is_wide(&self) -> bool {
        matches!(self.page, Some(Page::Extra | Page::Settings))
    }

    pub(crate) fn fills_the_screen(&self) -> bool {
        self.page == Some(Page::Extra)
    }

    pub(crate) fn shows_recent(&self) -> bool {
        self.page == Some(Page::Friends) || (self.title && self.page == Some(Page::Main))
    }

    /// Whether the next key or button is for a binding.
    pub(crate) fn is_listening(&self) -> bool {
        self.settings.is_listening()
    }

    pub(crate) fn bind(&mut self, caught: Caught, settings: &mut Settings) {
        self.settings.bind(caught, settings);
    }

    pub(crate) fn open_phrases(&mut self) {
        self.go(Some(Page::Phrases));
    }

    /// Opens it, or goes back one page.
    pub(crate) fn toggle(&mut self) {
        if self.realm.back() {
            return;
        }
        if let Some(before) = self.name_before.take() {
            self.name = before;
        }
        let closes = !self.title && matches!(self.page, Some(Page::Main | Page::Phrases));
        self.go((!closes).then_some(Page::Main));
    }

    pub(crate) fn note(&mut self, event: &Event) {
        match event {
            Event::Refused { message, .. } | Event::Error { message, .. } if self.is_open() => {
                self.problem = Some(message.clone());
                self.rejoining = false;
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

    pub(crate) fn show(&mut self, context: &egui::Context, facts: &Facts, settings: &Settings) -> Choices {
        let mut choices = Choices::default();
        let Some(page) = self.page else {
            return choices;
        };
        // These grow when a friend joins, and no button may move under the pointer then.
        let grows = matches!(page, Page::Friends | Page::Gate) || (page == Page::Main && facts.party.realm.is_some());
        // It makes way for the popup.
        let aside = if page == Page::Settings && Panels::has_popup(facts.party) { -165.0 } else { 0.0 };
        let (anchor, offset) = match (self.title && !self.is_wide(), grows) {
            (true, true) => (Align2::LEFT_TOP, vec2(90.0, TOP_MARGIN)),
            (true, false) => (Align2::LEFT_CENTER, vec2(90.0, 0.0)),
            (false, true) => (Align2::CENTER_TOP, vec2(0.0, TOP_MARGIN)),
            (false, false) => (Align2::CENTER_CENTER, vec2(aside, 0.0)),
        };
        // Each page has its own, so that none inherits another's size or focus.
        let area = egui::Area::new(egui::Id::unique(("menu", page))).fade_in(false);
        area.anchor(anchor, offset).show(context, |ui| {
            theme::card().show(ui, |ui| match page {
                Page::Extra => self.extra(ui),
                Page::Settings => self.page(ui, page, facts, settings, &mut choices),
                _ => {
                    let height = theme::room(context) - offset.y;
                    widgets::scrolled(ui, height, |ui| self.page(ui, page, facts, settings, &mut choices));
                }
            });
        });
        if !choices.lines.is_empty() {
            self.problem = None;
        }
        choices
    }

    fn page(&mut self, ui: &mut Ui, page: Page, facts: &Facts, settings: &Settings, choices: &mut Choices) {
        let party = facts.party;
        let realm = party.realm.as_ref().filter(|_| page == Page::Main);
        ui.set_width(if page == Page::Settings { settings::WIDTH } else { WIDTH });
        let heading = match (page, realm) {
            (_, Some(realm)) => self.realm.title(realm),
            (Page::Settings, _) => "Settings".into(),
            (Page::Phrases, _) => "Say".into(),
            (Page::Name, _) => "Your name".into(),
            _ if facts.paused => "Paused".into(),
            _ => "kh2coop arena".into(),
        };
        ui.add(egui::Label::new(RichText::new(heading).heading().color(GOLD)).truncate());
        match page {
            Page::Main if let Some(realm) = realm => self.in_realm(ui, realm, choices),
            Page::Main | Page::Extra => self.main(ui, facts, choices),
            Page::Friends => self.friends(ui, facts, choices),
            Page::Introduction { friends } => self.introduction(ui, friends, choices),
            Page::Gate => friends::gate(ui, party, choices),
            Page::Settings => self.settings.show(ui, choices.settings.insert(settings.clone()), facts.prompts),
            Page::Phrases => {
                if let Some(phrase) = words::phrases(ui) {
                    choices.lines.push(format!("/say {phrase}"));
                    self.go(None);
                }
            }
            Page::Name => {
                if words::spell(ui, &mut self.name) {
                    choices.lines.push(format!("/name {}", self.name));
                    self.name_before = None;
                    self.go(Some(Page::Main));
                }
            }
            Page::Quit => quit::choices(ui, party, choices),
        }
        if let Some(problem) = &self.problem {
            ui.label(RichText::new(problem).color(RED));
        }
        let has_back = !matches!(page, Page::Main | Page::Name);
        if has_back && ui.add_sized([ui.available_width(), 36.0], Button::new("Back")).clicked() {
            self.toggle();
        }
    }

    fn name_row(&mut self, ui: &mut Ui, uses_pad: bool, choices: &mut Choices) {
        ui.horizontal(|ui| {
            ui.add_sized([48.0, 32.0], egui::Label::new("Name"));
            if uses_pad {
                if ui.add_sized([ui.available_width(), 32.0], Button::new(&self.name).truncate()).clicked() {
                    self.name_before = Some(self.name.clone());
                    self.go(Some(Page::Name));
                }
                return;
            }
            let field = TextEdit::singleline(&mut self.name).char_limit(coop_client::Name::MAX_CHARACTERS);
            if ui.add(field.desired_width(f32::INFINITY)).lost_focus() {
                choices.lines.push(format!("/name {}", self.name));
            }
        });
    }

    fn main(&mut self, ui: &mut Ui, facts: &Facts, choices: &mut Choices) {
        let Facts { party, profile, prompts, .. } = *facts;
        self.name_row(ui, prompts.uses_pad, choices);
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
        self.rejoin(ui, facts, choices);
        let solo = party.standing == Standing::Solo;
        let asks = self.title && solo && profile.is_new();
        let play = match (self.title, solo) {
            (false, _) => "Resume",
            (true, true) => "Solo",
            (true, false) => "Play",
        };
        if widgets::start_on(ui.add_sized([WIDTH, 36.0], Button::new(play)), prompts.uses_pad).clicked() {
            self.go(asks.then_some(Page::Introduction { friends: false }));
        }
        if facts.lesson.is_some() && wide(ui, "Skip the introduction") {
            choices.lines.push("/intro skip".into());
            self.go(None);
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
                self.runs(ui, party, profile.level(), choices);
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
        let (extra, settings) = match self.extra.as_ref().map(|extra| extra.title()) {
            None => (false, wide(ui, "Settings")),
            Some(title) if self.title => {
                let button = Button::new(RichText::new(title).size(24.0).color(theme::INK)).fill(GOLD);
                (ui.add_sized([WIDTH, 52.0], button).clicked(), wide(ui, "Settings"))
            }
            // In a full party the pause menu has no room for another row.
            Some(title) => {
                let row = ui.horizontal(|ui| {
                    let extra = ui.add_sized([WIDTH - 138.0, 36.0], Button::new(title)).clicked();
                    (extra, ui.add_sized([130.0, 36.0], Button::new("Settings")).clicked())
                });
                row.inner
            }
        };
        if extra && let Some(page) = &mut self.extra {
            page.open();
            self.go(Some(Page::Extra));
        } else if settings {
            self.go(Some(Page::Settings));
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

    fn runs(&mut self, ui: &mut Ui, party: &Hud, level: u32, choices: &mut Choices) {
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
            advise_level(ui, self.tier, level);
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
        self.settings = SettingsPage::default();
        self.problem = None;
        self.copied = false;
    }
}

fn wide(ui: &mut Ui, label: &str) -> bool {
    ui.add_sized([WIDTH, 36.0], Button::new(label)).clicked()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_field_follows_a_change_in_the_chat_box_but_not_while_it_can_be_typed_in() {
        let mut menu = Menu::new(Start::Demo, "Ash".into(), None);
        menu.follow_name("Birch");
        assert_eq!(menu.name, "Birch");

        menu.go(Some(Page::Main));
        menu.follow_name("Cedar");
        assert_eq!(menu.name, "Birch");
    }
}
