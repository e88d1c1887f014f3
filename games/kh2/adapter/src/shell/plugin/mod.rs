//! The whole mod, but for what only Windows can do.

mod context;
mod errands;
mod news;
mod saves;
mod testing;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use coop_client::{DataDir, Hud, Options, Preferences, Session, Standing, plain};
use kh2_files::{Autosaver, Mods, Playthroughs, installed_tiers};

use self::context::PluginContext;
use self::errands::{Errand, Errands};
use self::news::News;
use self::saves::Saves;
use self::testing::Testing;
use super::crashes::{Crashes, MapTrail};
use super::menu::{Choice, MenuView, Page};
use super::overlay_settings::{self, OverlaySettings, Stored};
use super::prompt::prompt;
use super::report::Reporter;
use super::self_test::{TestResults, TestView};
use super::settings::{Settings, TEMPLATE};
use crate::game::steam;
use crate::{
    Capabilities, Capability, Choices, Content, Kh2, Machine, MachineError, Manifest, Program, SaveGuard, verify,
};

/// What the mod needs of the player's desktop.
pub trait Desktop {
    fn copy(&mut self, text: &str) -> Result<(), MachineError>;
    fn paste(&mut self) -> Result<String, MachineError>;
}

/// What the overlay draws.
#[derive(Clone, Debug, Default)]
pub struct View {
    pub hud: Hud,
    pub menu: Option<MenuView>,
    pub feed: Vec<String>,
    pub settings: OverlaySettings,
    pub capabilities: Capabilities,
    pub manifest: Option<Manifest>,
    /// The code that the player's Steam friends are to get from Join Game.
    pub steam_invite: Option<String>,
    /// While co-op is being tested.
    pub test: Option<TestView>,
    pub test_results: Option<Arc<TestResults>>,
}

/// Folders that only the system knows.
#[derive(Clone, Debug, Default)]
pub struct Places {
    pub documents: Option<PathBuf>,
    /// The Mod Manager's build, which Panacea has loaded us from.
    pub build: Option<PathBuf>,
}

pub struct Plugin {
    cx: PluginContext,
    errands: Errands,
    saves: Saves,
    testing: Testing,
    news: News,
    crashes: Crashes,
    reporter: Reporter,
    steam_invites: bool,
    preferences: Preferences<Stored>,
    /// Console lines for the next frame.
    lines: Vec<String>,
    picked: Option<String>,
    /// What the information bar last said of the menu, of a wait or of a fallen ally.
    prompt: Option<String>,
    manifest: Option<Manifest>,
    spare_hud: Hud,
    started: Instant,
}

impl Plugin {
    /// Reads the settings and verifies the game. It writes nothing to the game; [`Self::begin`] may.
    pub fn open(
        machine: &dyn Machine,
        data: DataDir,
        file_name: &str,
        sha256: &str,
        Places { documents, build }: Places,
    ) -> Self {
        let read = data.settings::<Settings>(TEMPLATE);
        let (settings, mut warnings) = read.as_ref().cloned().unwrap_or_default();
        let (preferences, problems) = Preferences::<Stored>::open(&data.path().join(overlay_settings::FILE));
        warnings.extend(problems);
        if preferences.get().overlay.leave_key().is_none() {
            warnings.push(
                "The menu and leaving at once are on one key, which only opens the menu. See Overlay settings.".into(),
            );
        }
        let playthroughs = Playthroughs::open(data.path()).unwrap_or_else(|error| {
            warnings.push(error.to_string());
            Playthroughs::unstored()
        });
        tracing::info!(
            "kh2coop {} in {file_name}, SHA-256 {sha256}, at {:#x}",
            env!("CARGO_PKG_VERSION"),
            machine.base()
        );
        tracing::info!(
            "roster {:?}, body {:?}, network {:?}",
            settings.roster,
            settings.body,
            settings.network.unwrap_or_default()
        );
        let mut capabilities =
            verify(machine, Program { file_name, sha256, trusted_sha256: settings.trusted_sha256.as_deref() });
        for &capability in
            settings.turn_off.iter().chain((settings.overlay == Some(false)).then_some(&Capability::Overlay))
        {
            capabilities.turn_off(capability, "It is turned off in config.toml.");
        }
        let mods = build.as_deref().map(Mods::around);
        let content = Content {
            tiers: build.as_deref().map(installed_tiers).unwrap_or_default(),
            mods: mods.as_ref().map(Mods::set).unwrap_or_default(),
            fights: settings.fights.clone(),
        };
        tracing::info!("{content:?}");
        let choices = Choices { roster: settings.roster, body: settings.body, growth: settings.growth };
        let kh2 = Arc::new(Kh2::new(capabilities, choices, content));
        let guard = SaveGuard::new(data.path(), documents);
        let data_folder = data.path().to_owned();
        let options = Options::new(settings.network.unwrap_or_default());
        let session = read.and_then(|_| Session::open(data, options, &mut kh2.seam(machine)));
        let mut lines = Vec::from_iter((!settings.link.trim().is_empty()).then(|| format!("/link {}", settings.link)));
        match settings.join.trim() {
            "" => lines.extend(settings.host.then(|| "/host".into())),
            code => lines.push(format!("/join {code}")),
        }
        let mut plugin = Self {
            errands: Errands::default(),
            saves: Saves::new(playthroughs, Autosaver::new(&data_folder)),
            testing: Testing::default(),
            news: News::default(),
            crashes: Crashes::default(),
            reporter: Reporter::new(data_folder.clone(), file_name, sha256),
            cx: PluginContext::new(kh2, session, guard, data_folder),
            steam_invites: settings.steam_invites.unwrap_or(true),
            preferences,
            lines,
            picked: None,
            prompt: None,
            manifest: None,
            spare_hud: Hud::default(),
            started: Instant::now(),
        };
        if let Some(sign) = mods.as_ref().and_then(Mods::stale) {
            plugin.say(format!("Build again in the Mod Manager before you play together: {sign}."));
        }
        if mods.as_ref().is_some_and(Mods::are_unknown) {
            plugin.say(
                "Your Mod Manager was not found, so friends may be refused. Press Install in the launcher.".into(),
            );
        }
        for warning in warnings {
            plugin.say(warning);
        }
        plugin
    }

    pub fn kh2(&self) -> &Arc<Kh2> {
        &self.cx.kh2
    }

    pub fn save_guard(&self) -> &Arc<SaveGuard> {
        &self.cx.guard
    }

    /// Reads what the last run left of its crash record, and keeps this run's. Call it before [`Self::begin`].
    pub fn keep_crash_record(&mut self, map: MapTrail) {
        self.crashes = Crashes::open(&self.cx.kh2, &self.cx.data_folder, self.cx.can_rejoin(), map);
        if let Some(suspect) = self.crashes.suspect() {
            self.say(format!("The game last crashed in this part of co-op: {}. It is off for now.", suspect.title()));
            self.cx.menu.open(Page::Crash(suspect));
        }
    }

    /// What the game's import of Steam holds, if this is a game in which there can be a party.
    pub fn steam_import(&self, machine: &dyn Machine) -> Option<u64> {
        self.cx.obstacle().is_none().then(|| steam::import(self.cx.kh2.context(machine).memory))
    }

    /// The player has chosen Join Game in Steam, which has passed on `text` from their friend.
    pub fn accept_steam_invite(&mut self, text: &str) {
        self.lines.push(format!("/join {text}"));
    }

    /// Call it once hooks can be served. A game that is not exactly as published is hooked only if the player then
    /// starts a party, having been told what is off.
    pub fn begin(&mut self, machine: &dyn Machine) {
        let capabilities = self.cx.kh2.capabilities();
        if capabilities.altered.is_none() {
            self.cx.kh2.install(machine);
        }
        let capabilities = self.cx.kh2.capabilities();
        for capability in Capability::ALL {
            tracing::info!("capability {}: {}", capability.name(), capabilities.why_off(capability).unwrap_or("on"));
        }
        let first_off = capabilities
            .altered
            .and_then(|it| Some(format!("Co-op lacks its {} capability. {}", it.name(), capabilities.why_off(it)?)));
        let problem = self.cx.obstacle().or(first_off);
        self.say(problem.unwrap_or_else(|| "Co-op is ready. Press both sticks for its menu.".into()));
        if self.cx.obstacle().is_none() && self.cx.can_rejoin() && self.lines.is_empty() {
            self.say("The game last ended in a party. To go back, choose Rejoin your party in the menu.".into());
        }
    }

    /// Shows a message to the player, and logs it.
    pub fn say(&mut self, message: String) {
        self.cx.say(message);
    }

    /// Takes a console line.
    pub fn type_line(&mut self, line: String) {
        self.lines.push(line);
    }

    /// The overlay has been drawn over the game.
    pub fn note_drawn(&mut self) {
        self.testing.note_drawn();
    }

    pub fn toggle_menu(&mut self) {
        self.cx.menu.toggle();
    }

    /// Picks a menu item by its label, as a click does.
    pub fn pick(&mut self, label: &str) {
        self.picked = Some(label.into());
    }

    /// Leaves the party at once. Clones stay guarded until the next load, and the save guard stays on.
    pub fn panic_key(&mut self) {
        self.cx.kh2.halt();
        self.errands.cancel();
        self.testing.end(&mut self.cx);
        if let Some(session) = self.cx.session.as_mut().ok().filter(|session| session.is_in_party()) {
            session.leave();
        }
    }

    /// Call it before each of the game's frames. It never unwinds.
    pub fn frame(&mut self, machine: &dyn Machine, desktop: &mut dyn Desktop) -> Option<View> {
        self.frame_at(self.started.elapsed(), machine, desktop)
    }

    /// Takes back a view that is no longer shown, so that the next can be made in its memory.
    pub fn reuse(&mut self, view: View) {
        self.spare_hud = view.hud;
    }

    /// The same as [`Self::frame`], for a game that does not run in real time. `now` is the time since any fixed moment.
    pub fn frame_at(&mut self, now: Duration, machine: &dyn Machine, desktop: &mut dyn Desktop) -> Option<View> {
        let kh2 = self.cx.kh2.clone();
        kh2.guarded(|| {
            if kh2.take_panic() {
                self.panic_key();
                self.say(
                    "kh2coop met a fault of its own and left the party. Your game goes on; please send us its log."
                        .into(),
                );
            }
            self.run_frame(now, machine, desktop)
        })
    }

    fn run_frame(&mut self, now: Duration, machine: &dyn Machine, desktop: &mut dyn Desktop) -> View {
        let kh2 = self.cx.kh2.clone();
        kh2.begin_frame(machine, now);
        self.saves.frame(&mut self.cx, machine, self.testing.is_on());
        for line in std::mem::take(&mut self.lines) {
            self.run_line(machine, line);
        }
        if let Some(errand) = self.errands.poll(&mut self.cx, machine) {
            self.run_errand(machine, errand);
        }
        let hud = if self.testing.is_on() {
            self.testing.frame(&mut self.cx, machine, &self.saves)
        } else {
            self.run_session(machine, desktop)
        };
        if let Some(outcome) = self.reporter.take_outcome() {
            self.say(outcome);
        }
        if let Some(failure) = self.preferences.poll_failure() {
            self.say(failure.to_string());
        }
        self.cx.menu.at_title = self.cx.may_swap_saves(machine);
        self.cx.menu.keeps_any_off = self.crashes.keeps_any_off();
        self.cx.menu.is_testing = self.testing.is_on();
        self.cx.menu.has_test_results = self.testing.results().is_some();
        self.cx.menu.ask_which_game(self.saves.earlier_games());
        let menu = self.run_menu(&hud, desktop);
        let manifest = Manifest::read(&hud).filter(|_| kh2.shared.party().is_active);
        if let Some(new) = manifest.as_ref().filter(|_| manifest != self.manifest) {
            tracing::info!("the manifest: {new}");
        }
        self.manifest.clone_from(&manifest);

        let capabilities = kh2.capabilities();
        if let Some(info_bar) = kh2.features.info_bar.as_ref().filter(|_| !capabilities.has(Capability::Overlay)) {
            let prompt = prompt(&hud, menu.as_ref());
            if let Some(new) = prompt.clone().filter(|_| prompt != self.prompt) {
                info_bar.interrupt(new);
            }
            self.prompt = prompt;
            info_bar.show_next(kh2.context(machine));
        }
        let feed = self.cx.feed(menu.is_some());
        let steam_invite = code_for_steam(&hud).filter(|_| self.steam_invites);
        let test = self.testing.view();
        let test_results = self.testing.results();
        let settings = self.preferences.get().overlay;
        View { feed, settings, hud, menu, capabilities, manifest, steam_invite, test, test_results }
    }

    fn run_session(&mut self, machine: &dyn Machine, desktop: &mut dyn Desktop) -> Hud {
        let PluginContext { kh2, session: Ok(session), guard, menu, .. } = &mut self.cx else {
            return Hud::default();
        };
        // Orders reach the game only here. Should a command ever get round the guard, this acts as the panic key.
        assert!(guard.is_armed() || !session.is_in_party(), "a party began without the save guard");
        if menu.shows_recent() {
            session.look_for_friends();
        }
        session.frame(&mut kh2.seam(machine));
        let hud = session.next_hud(std::mem::take(&mut self.spare_hud), &kh2.seam(machine));
        self.news.frame(&mut self.cx, desktop);
        hud
    }

    fn run_line(&mut self, machine: &dyn Machine, line: String) {
        let cx = &mut self.cx;
        if let Some(obstacle) = cx.obstacle() {
            return cx.say(obstacle);
        }
        if self.testing.is_on() {
            return match plain(&line).to_lowercase().split(' ').next() {
                Some("/leave" | "/end") => self.testing.end(cx),
                _ => cx.say("That has to wait until the test is over.".into()),
            };
        }
        let left_off_in_the_copy = || cx.guard.left_off_in_the_copy() || self.saves.has_recovered();
        match Errand::of_line(cx, machine, &line) {
            Some(Errand::Rejoin) if left_off_in_the_copy() && cx.may_swap_saves(machine) => {
                self.errands.arm_for(cx, Errand::UseCoopSaves(Some(Box::new(Errand::Rejoin))));
            }
            Some(errand) => self.errands.ask_before(cx, machine, errand),
            None => cx.send(machine, &line),
        }
    }

    fn run_errand(&mut self, machine: &dyn Machine, errand: Errand) {
        let cx = &mut self.cx;
        match errand {
            Errand::Host => {
                self.news.expect_code();
                cx.send(machine, "/host");
            }
            Errand::Join(line) => cx.send(machine, &line),
            Errand::GoBack(line) => {
                // The wait for friends may be long, and the player may save meanwhile.
                cx.say("Until the game exits, your saves go to a co-op copy.".into());
                cx.send(machine, &line);
            }
            Errand::Rejoin => cx.send(machine, "/rejoin"),
            Errand::Test => self.testing.start(cx, machine),
            Errand::UseCoopSaves(next) => {
                if self.saves.use_coop_saves(cx, machine)
                    && let Some(next) = next
                {
                    self.run_errand(machine, *next);
                }
            }
        }
    }

    fn run_menu(&mut self, hud: &Hud, desktop: &mut dyn Desktop) -> Option<MenuView> {
        let pressed = self.cx.kh2.features.controls.take_pressed();
        let held = self.cx.kh2.features.controls.held();
        let choice = self
            .picked
            .take()
            .and_then(|label| self.cx.menu.choose(hud, &label))
            .or_else(|| self.cx.menu.press(hud, pressed, held));
        match (choice, &hud.standing) {
            (Some(Choice::Line(line)), _) => self.lines.push(line),
            (Some(Choice::Host), _) => self.lines.push("/host".into()),
            (Some(Choice::UseCoopSaves), _) => self.errands.arm_for(&mut self.cx, Errand::UseCoopSaves(None)),
            (Some(Choice::Adjust(adjustment)), _) => {
                self.preferences.set(Stored { overlay: self.preferences.get().overlay.adjusted(adjustment) });
            }
            (Some(Choice::GoOn), _) => self.errands.go_on(&mut self.cx),
            (Some(Choice::StartOver), _) => self.errands.start_over(&mut self.cx),
            (Some(Choice::ThisGameIs(playthrough)), _) => self.saves.answer_which_game(&mut self.cx, playthrough),
            (Some(Choice::WriteReport), _) => self.reporter.start(&self.cx.kh2.capabilities()),
            (Some(Choice::StartTest), _) => match self.cx.obstacle() {
                Some(obstacle) => self.say(obstacle),
                // The test is a party, and waits for the save guard as any other does.
                None => self.errands.arm_for(&mut self.cx, Errand::Test),
            },
            (Some(Choice::SkipTestStep), _) => self.testing.skip_step(&mut self.cx),
            (Some(Choice::EndTest), _) => self.testing.end(&mut self.cx),
            (Some(Choice::GoOnWithout), _) => self.crashes.go_on_without(&self.cx.kh2),
            (Some(Choice::TryAgain), _) => self.crashes.try_again(),
            (Some(Choice::TryAllAgain), _) => self.crashes.try_all_again(&self.cx.kh2),
            (Some(Choice::PasteAndJoin), _) => match desktop.paste() {
                Ok(text) if !text.trim().is_empty() => self.lines.push(format!("/join {text}")),
                _ => self.say("The clipboard holds no text. Copy your friend's code first.".into()),
            },
            (Some(Choice::PasteProof), _) => match desktop.paste() {
                Ok(text) if !text.trim().is_empty() => self.lines.push(format!("/link {text}")),
                _ => self.say("The clipboard holds no text. Copy the link code or the phrase first.".into()),
            },
            (Some(Choice::CopyCode), Standing::Hosting { code, .. }) => news::share(&mut self.cx, code, desktop),
            _ => {}
        }
        let menu = self.cx.menu.view(hud);
        self.cx.kh2.features.controls.capture(menu.is_some());
        menu
    }
}

/// A guest who has come to host by a hand-over does not open the founder's party to their own friends.
fn code_for_steam(hud: &Hud) -> Option<String> {
    let Standing::Hosting { code, .. } = &hud.standing else {
        return None;
    };
    (!hud.locked && hud.me().is_some_and(|me| me.founder)).then(|| code.clone())
}
