//! The co-op menu, which the game's own pad drives. The overlay only draws it.

use coop_client::{Hud, HudRecent, Phase, PlaythroughId, RealmMenu, Standing, Travel};
use kh2_files::{ENCOUNTERS, EarlierGame};

use super::overlay_settings::Adjustment;
use crate::Capability;
use crate::game::input::{CIRCLE, CROSS, DOWN, L3, R3, UP};

const CHORD: u16 = L3 | R3;
const WRITE_REPORT: &str = "Write a report of a problem";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Party,
    Encounters,
    Travel,
    Gate,
    Realm,
    Recent,
    Settings,
    Manifest,
    Capabilities,
    TestResults,
    /// Before a party, for a player who has a co-op save.
    WhichSave,
    /// For a save that has been played on without the mod.
    WhichGame,
    /// At the start after a crash inside this.
    Crash(Capability),
}

#[derive(Clone, Debug, PartialEq)]
pub struct MenuView {
    pub page: Page,
    /// Of a realm's page: its title, and what it says.
    pub realm: Option<(String, String)>,
    pub items: Vec<String>,
    pub cursor: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Choice {
    /// A console command.
    Line(String),
    Host,
    UseCoopSaves,
    GoOn,
    StartOver,
    /// `None` for one that the mod has not seen before.
    ThisGameIs(Option<PlaythroughId>),
    PasteAndJoin,
    PasteProof,
    CopyCode,
    WriteReport,
    StartTest,
    SkipTestStep,
    EndTest,
    GoOnWithout,
    TryAgain,
    TryAllAgain,
    Adjust(Adjustment),
    Show(Page),
    /// One of the realm's own buttons.
    InRealm,
    Close,
}

#[derive(Default)]
pub(super) struct Menu {
    page: Option<Page>,
    /// The label under the cursor. Items come and go around it; when it goes itself, the cursor is on the first.
    selected: String,
    realm: RealmMenu,
    /// The game is where it can turn to the co-op saves.
    pub(super) at_title: bool,
    /// A part has been left off since a crash.
    pub(super) keeps_any_off: bool,
    pub(super) is_testing: bool,
    pub(super) has_test_results: bool,
    earlier_games: Vec<EarlierGame>,
}

impl Menu {
    pub(super) fn toggle(&mut self) {
        self.page = self.page.xor(Some(Page::Party));
        self.selected = String::new();
    }

    pub(super) fn shows_recent(&self) -> bool {
        self.page == Some(Page::Recent)
    }

    pub(super) fn open(&mut self, page: Page) {
        self.page = Some(page);
        self.realm.reset();
        self.selected.clear();
    }

    /// Call it in each frame. The question stays up for as long as there are any.
    pub(super) fn ask_which_game(&mut self, earlier_games: &[EarlierGame]) {
        earlier_games.clone_into(&mut self.earlier_games);
        if earlier_games.is_empty() {
            self.page.take_if(|page| *page == Page::WhichGame);
        } else if self.page != Some(Page::WhichGame) {
            self.open(Page::WhichGame);
        }
    }

    pub(super) fn view(&self, hud: &Hud) -> Option<MenuView> {
        let page = self.page?;
        let items = self.items(hud);
        let cursor = items.iter().position(|(label, _)| *label == self.selected).unwrap_or(0);
        let realm = hud.realm.as_ref().filter(|_| page == Page::Realm).map(|realm| self.realm.page(realm));
        let realm = realm.map(|page| (page.title, page.text));
        Some(MenuView { page, realm, items: items.into_iter().map(|(label, _)| label).collect(), cursor })
    }

    /// `pressed` went down since the last call, and `held` are down now.
    pub(super) fn press(&mut self, hud: &Hud, pressed: u16, held: u16) -> Option<Choice> {
        if (pressed & CHORD != 0 && held & CHORD == CHORD) || (pressed & CIRCLE != 0 && self.page.is_some()) {
            self.toggle();
        }
        let view = self.view(hud)?;
        let step = usize::from(pressed & DOWN != 0) + usize::from(pressed & UP != 0) * (view.items.len() - 1);
        let label = &view.items[(view.cursor + step) % view.items.len()];
        if step > 0 {
            self.selected.clone_from(label);
        }
        if pressed & CROSS == 0 { None } else { self.choose(hud, label) }
    }

    /// Carries out what only concerns the menu, and returns the rest.
    pub(super) fn choose(&mut self, hud: &Hud, label: &str) -> Option<Choice> {
        let (_, choice) = self.items(hud).into_iter().find(|(it, _)| it == label)?;
        match choice {
            Choice::InRealm => {
                self.selected.clear();
                let realm = hud.realm.as_ref()?;
                let line = self.realm.choose(realm, label)?;
                self.page.take_if(|_| self.realm.page(realm).is_first);
                return Some(Choice::Line(line));
            }
            Choice::Show(page) => self.open(page),
            Choice::CopyCode | Choice::PasteAndJoin | Choice::PasteProof | Choice::Host => self.selected.clear(),
            Choice::Adjust(_) => {}
            // The crash is still to be answered, and the results may be read on.
            Choice::WriteReport if matches!(self.page, Some(Page::Crash(_) | Page::TestResults)) => {}
            _ => self.page = None,
        }
        Some(choice).filter(|choice| !matches!(choice, Choice::Show(_) | Choice::Close))
    }

    fn items(&self, hud: &Hud) -> Vec<(String, Choice)> {
        let mut items = match self.page {
            Some(Page::Party) | None if self.is_testing => return test_items(),
            Some(Page::Party) | None => return self.party_items(hud),
            Some(Page::Encounters) => {
                ENCOUNTERS.map(|it| (it.title.into(), Choice::Line(format!("/propose arena {}", it.tier)))).into()
            }
            Some(Page::Travel) => travel_items(hud),
            Some(Page::Recent) => {
                let item = |it: &HudRecent| {
                    (format!("{}. {}", it.number, it.title), Choice::Line(format!("/rejoin {}", it.number)))
                };
                hud.recent.iter().map(item).collect()
            }
            Some(Page::Settings) => Adjustment::LABELLED.map(|(label, it)| (label.into(), Choice::Adjust(it))).into(),
            Some(Page::Gate) => gate_items(hud),
            Some(Page::Realm) => {
                let page = hud.realm.as_ref().map(|realm| self.realm.page(realm));
                let items = page.iter().flat_map(|page| &page.items).map(|label| (label.clone(), Choice::InRealm));
                if page.as_ref().is_some_and(|page| !page.is_first) {
                    return items.collect();
                }
                items.collect()
            }
            Some(Page::WhichSave) => vec![
                ("Go on from the co-op save".into(), Choice::GoOn),
                ("Start over from the solo save".into(), Choice::StartOver),
            ],
            Some(Page::WhichGame) => return game_items(&self.earlier_games),
            Some(Page::Crash(suspect)) => return crash_items(suspect),
            Some(Page::Capabilities) => {
                offered([(self.keeps_any_off, "Try what crashed again at the next start", Choice::TryAllAgain)])
            }
            Some(Page::TestResults) => {
                return offered([(true, "Close", Choice::Close), (true, WRITE_REPORT, Choice::WriteReport)]);
            }
            Some(Page::Manifest) => Vec::new(),
        };
        items.push(("Back".into(), Choice::Show(Page::Party)));
        items
    }

    fn party_items(&self, hud: &Hud) -> Vec<(String, Choice)> {
        use Choice::*;
        let solo = hud.standing == Standing::Solo;
        let hosting = matches!(hud.standing, Standing::Hosting { .. });
        let seated = hosting || hud.standing == Standing::Guest;
        let in_company = hud.friends().next().is_some();
        let hands_over = hud.hosts && in_company;
        let asked = hud.proposal.as_ref().is_some_and(|proposal| proposal.unanswered);
        let at_the_fight = hud.me().is_some_and(|me| me.on_run);
        let in_realm = hud.realm.is_some();
        let is_invited = hud.realm.as_ref().is_some_and(|realm| realm.invitation.is_some());
        let is_in_a_world = hud.realm.as_ref().is_some_and(|realm| realm.is_player_run);
        offered([
            (asked, "Go along", line("/yes")),
            (asked, "Stay behind", line("/no")),
            (is_invited, "Join their party", line("/accept")),
            (is_invited, "Decline the invitation", line("/decline")),
            (in_realm, "The realm", Show(Page::Realm)),
            (hud.scene.as_ref().is_some_and(|scene| !scene.asked), "Ask to skip the scene", line("/skip")),
            (hud.at_trigger && !leads(hud), "Call the leader", line("/call")),
            (self.at_title, "Load from the co-op saves", UseCoopSaves),
            (hud.can_rejoin, "Rejoin your party", line("/rejoin")),
            (solo, "Host a party", Host),
            (solo, "Paste a code and join", PasteAndJoin),
            (solo, "Test co-op on this PC", StartTest),
            (solo && !hud.recent.is_empty(), "Go back to a recent party", Show(Page::Recent)),
            (solo && self.has_test_results, "See the test's results", Show(Page::TestResults)),
            (seated && hud.proposal.is_none() && hud.phase != Phase::Run, "Propose a fight", Show(Page::Encounters)),
            (seated && hud.phase == Phase::Run && !at_the_fight, "Join the fight", line("/yes")),
            (seated || is_in_a_world, "Travel", Show(Page::Travel)),
            (hosting, "Copy the code", CopyCode),
            ((in_company || hud.locked || hosting) && leads(hud) && !in_realm, "Who gets in", Show(Page::Gate)),
            (solo, "Paste a realm's link code or recovery phrase", PasteProof),
            (true, "Overlay settings", Show(Page::Settings)),
            (seated, "Manifest", Show(Page::Manifest)),
            (true, "Capabilities", Show(Page::Capabilities)),
            (in_company && leads(hud) && (seated || is_in_a_world), "Resync everyone", line("/resync")),
            (true, WRITE_REPORT, WriteReport),
            (!solo && !hands_over && !in_realm, "Leave the party", line("/leave")),
            (in_realm, "Leave the realm", line("/leave")),
            (hands_over, "Hand the party over and leave", line("/leave")),
            (hands_over, "End the party for everyone", line("/end")),
            (true, "Close", Close),
        ])
    }
}

fn test_items() -> Vec<(String, Choice)> {
    offered([
        (true, "Go on with the test", Choice::Close),
        (true, "Skip this step", Choice::SkipTestStep),
        (true, "End the test", Choice::EndTest),
    ])
}

fn game_items(earlier_games: &[EarlierGame]) -> Vec<(String, Choice)> {
    let item = |(game, number): (&EarlierGame, u32)| {
        let minutes = game.play_time.as_secs() / 60;
        let label = format!("It is my game {number}, which was at {} h {} min", minutes / 60, minutes % 60);
        (label, Choice::ThisGameIs(Some(game.playthrough)))
    };
    earlier_games.iter().zip(1..).map(item).chain([("It is another game".into(), Choice::ThisGameIs(None))]).collect()
}

fn crash_items(suspect: Capability) -> Vec<(String, Choice)> {
    offered([
        (suspect != Capability::Base, "Go on without it", Choice::GoOnWithout),
        (true, "Try it again at the next start", Choice::TryAgain),
        (true, WRITE_REPORT, Choice::WriteReport),
    ])
}

fn travel_items(hud: &Hud) -> Vec<(String, Choice)> {
    let free = hud.travel == Travel::Free;
    let mut items = offered([
        (leads(hud) && !free, "Travel freely (experimental)", line("/travel free")),
        (leads(hud) && free, "Travel together", line("/travel together")),
        (!leads(hud), "Call the leader", line("/call")),
    ]);
    let friends = hud.friends();
    items.extend(friends.map(|it| (format!("Go to {}", it.name), Choice::Line(format!("/go @{}", it.name)))));
    items
}

fn gate_items(hud: &Hud) -> Vec<(String, Choice)> {
    let mut items = offered([
        (!hud.locked, "Lock the party", line("/lock")),
        (hud.locked, "Unlock the party", line("/unlock")),
        (true, "Replace the code", line("/newcode")),
    ]);
    for name in hud.members.iter().filter(|it| !it.is_me && !it.founder).map(|it| &it.name) {
        items.extend(["Kick", "Ban"].map(|verb| (format!("{verb} {name}"), Choice::Line(format!("/{verb} @{name}")))));
    }
    items
}

fn leads(hud: &Hud) -> bool {
    hud.me().is_some_and(|me| me.leads)
}

fn line(command: &str) -> Choice {
    Choice::Line(command.into())
}

fn offered<const N: usize>(all: [(bool, &str, Choice); N]) -> Vec<(String, Choice)> {
    all.into_iter().filter(|&(offered, ..)| offered).map(|(_, label, choice)| (label.into(), choice)).collect()
}
