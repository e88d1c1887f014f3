//! Everything that must be right before the game starts, and what to do where it is not.

use std::fs;
use std::path::Path;

use coop_client::{DataDir, plain};
use kh2_adapter::{Build, Capability, MODULE_NAME, Program, Settings, verify};
use kh2_files::{DLL_ASSET, ENCOUNTERS, InstalledMod, MOD_TITLE, ModError, find_file, installed_tiers};
use serde::Serialize;

use crate::exe::Exe;
use crate::find::{FindError, Game, Manager, Panacea, SETTINGS, Store, WIZARD, same_folder, under};
use crate::shown::shown;
use crate::{Pc, saves};

const REPAIR: &str = "In Steam, right-click the game and choose Properties, Installed Files, Verify integrity.";
/// In a message, what follows this is for a bug report, and not for the player to act on.
const DETAILS: &str = " Details: ";
/// What makes Proton load Panacea.
pub const LAUNCH_OPTIONS: &str = r#"WINEDLLOVERRIDES="version,dinput8=n,b" %command%"#;

/// What a check is about, in the order in which they are made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Game,
    Version,
    Hooks,
    Panacea,
    Proton,
    Manager,
    Installed,
    Enabled,
    Built,
    Clashes,
    Save,
    Config,
    Network,
    Relay,
    Udp,
    Upnp,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    pub name: Subject,
    pub ok: bool,
    /// What was found and, for a failure, the remedy.
    pub message: String,
}

impl Check {
    /// The message without its technical details.
    pub fn advice(&self) -> &str {
        self.message.split_once(DETAILS).map_or(&self.message, |(advice, _)| advice)
    }

    /// It passed, but the player should still read its advice.
    pub fn is_warning(&self) -> bool {
        self.ok && self.message.contains(DETAILS)
    }

    pub(crate) fn new(name: Subject, verdict: Verdict) -> Self {
        Self { name, ok: verdict.is_ok(), message: verdict.unwrap_or_else(|message| message) }
    }
}

type Verdict = Result<String, String>;

#[derive(Default)]
struct Report(Vec<Check>);

impl Report {
    fn add(&mut self, name: Subject, verdict: Verdict) -> Option<()> {
        let ok = verdict.is_ok();
        self.0.push(Check::new(name, verdict));
        ok.then_some(())
    }

    fn fail(&mut self, name: Subject, error: &FindError) {
        self.add(name, Err(error.to_string()));
    }
}

/// A check that rests on one that failed is left out.
pub fn doctor(pc: &Pc) -> Vec<Check> {
    let mut report = Report::default();
    let Ok(game) = Game::find(pc).inspect_err(|error| report.fail(Subject::Game, error)) else {
        return report.0;
    };
    let from = match game.store {
        Store::Steam => " from Steam",
        Store::Epic => " from Epic",
        Store::Unknown => "",
    };
    report.add(Subject::Game, Ok(format!("The game{from} is in {}.", shown(&game.folder))));
    check_exe(&mut report, &game);
    let settings = Panacea::read(&game);
    report.add(Subject::Panacea, panacea(&game, &settings));
    if pc.proton {
        report.add(Subject::Proton, proton(&game));
    }
    if settings.is_ok() || pc.manager.is_some() {
        check_mods(&mut report, pc, &game, settings.ok());
    }
    report.add(Subject::Save, saves::check_solo(pc, &game));
    if let Some(verdict) = game.data(pc).and_then(|data| config(&data)) {
        report.add(Subject::Config, verdict);
    }
    report.0
}

fn check_exe(report: &mut Report, game: &Game) -> Option<()> {
    let bytes = fs::read(&game.exe);
    let Some(exe) = bytes.as_deref().ok().and_then(Exe::parse) else {
        let cause = bytes.as_ref().err().map_or("it is damaged or cut off".into(), ToString::to_string);
        return report.add(Subject::Version, Err(format!("{MODULE_NAME} cannot be read: {cause}. {REPAIR}")));
    };
    report.add(Subject::Version, build(Build::of(&exe), game.store))?;
    report.add(Subject::Hooks, hooks(&exe))
}

fn build(build: Build, store: Store) -> Verdict {
    if build.is_supported() {
        return Ok(format!("Its build is {}.", build.name().unwrap_or_default()));
    }
    let name = build.name().unwrap_or_default();
    let problem = if name.starts_with("Epic") || (name.is_empty() && store == Store::Epic) {
        "The Epic version of the game is not supported yet. Co-op needs the worldwide edition from Steam.".into()
    } else if name.contains("JP") || name.contains("Japanese") {
        "This looks like the Japanese edition of the game, which is not supported yet. Co-op needs the worldwide edition from Steam.".into()
    } else if name.is_empty() {
        format!(
            "This version of the game is not one that co-op knows. If the game has just been updated, look for a newer kh2coop. Otherwise repair it. {REPAIR}"
        )
    } else {
        "This version of the game is too old for co-op. Let Steam update it.".to_owned()
    };
    Err(format!(
        "{problem} Solo play is untouched.{DETAILS}This is {build}, and kh2coop supports only {}. To help add it, run: kh2coop doctor --survey FILE",
        Build::supported()
    ))
}

fn hooks(exe: &Exe) -> Verdict {
    let sha256 = &exe.sha256();
    let verified = |trusted_sha256| verify(exe, Program { file_name: MODULE_NAME, sha256, trusted_sha256 });
    // With the hash vouched for, only first bytes can turn anything off.
    let by_bytes = verified(Some(sha256));
    let by_hash = verified(None);
    if let Some(fault) = Capability::ALL.into_iter().find_map(|it| by_bytes.why_off(it)) {
        return Err(format!(
            "The game's program file has been changed, so co-op cannot use it. {REPAIR}{DETAILS}{fault}"
        ));
    }
    let off: Vec<_> = Capability::ALL.into_iter().filter(|&it| !by_hash.has(it)).map(Capability::name).collect();
    if off.is_empty() {
        return Ok("The game's program file is the original.".into());
    }
    Ok(format!(
        "The game's program file is not exactly the one that co-op knows, so some parts of co-op are off. Repairing it may help. {REPAIR}{DETAILS}Its SHA-256 is not the known one, so these are off by default: {}.",
        off.join(", ")
    ))
}

fn panacea(game: &Game, settings: &Result<Panacea, FindError>) -> Verdict {
    // Outside Proton it is not known whether Windows or Wine will start the game.
    let names = if game.proton { &["version.dll"][..] } else { &["DBGHELP.dll", "version.dll"] };
    if !names.iter().any(|name| find_file(&game.folder, name).is_some()) {
        let hint = match find_file(&game.folder, "DBGHELP.dll") {
            Some(_) => {
                " Proton does not load DBGHELP.dll; if that file is Panacea, renaming it to version.dll will do."
            }
            None => "",
        };
        return Err(format!("{}{hint}", FindError::NoPanacea(names[0])));
    }
    if settings.as_ref().map_err(ToString::to_string)?.misread {
        Err(format!(
            "Panacea cannot read mod_path in {SETTINGS}: it needs UTF-8 with no byte-order mark, the key in lower case, and no spaces or quotes around the path. {WIZARD}"
        ))
    } else {
        Ok("Panacea is installed.".into())
    }
}

fn proton(game: &Game) -> Verdict {
    match (game.proton, game.has_override()) {
        (true, true) => Ok("Proton is told to load Panacea.".into()),
        (true, false) => Err(format!(
            "Steam has not been told to load mods. In Steam, right-click the game, choose Properties, and put this in Launch Options: {LAUNCH_OPTIONS}"
        )),
        (false, _) => Ok(
            "This folder is not Steam's, so how it is started was not checked. Wine needs WINEDLLOVERRIDES=version=n,b."
                .into(),
        ),
    }
}

fn check_mods(report: &mut Report, pc: &Pc, game: &Game, panacea: Option<Panacea>) -> Option<()> {
    let found = Manager::find(pc, Ok(game)).and_then(|manager| manager.check_list().map(|()| manager));
    let manager = found.inspect_err(|error| report.fail(Subject::Manager, error)).ok()?;
    let mods = manager.mods();
    let builds_in = &manager.layout.build;
    let verdict = match panacea.map(|it| under(&it.mod_path, "kh2")).filter(|loads| !same_folder(loads, builds_in)) {
        Some(loads) => Err(format!(
            "Panacea loads mods from {}, but the Mod Manager builds them in {}. {WIZARD}",
            shown(&loads),
            shown(builds_in)
        )),
        None => Ok(format!("The Mod Manager is in {}.", shown(&manager.layout.folder))),
    };
    report.add(Subject::Manager, verdict)?;
    let install = "Press Install, or run: kh2coop install";
    let verdict = if !mods.installed().iter().any(InstalledMod::is_ours) {
        Err(format!("{MOD_TITLE} is not installed. {install}"))
    } else if manager.layout.missing_pointer().is_some() {
        Err(format!("{MOD_TITLE} has not been told where your other mods are. {install}"))
    } else {
        Ok(format!("{MOD_TITLE} is installed."))
    };
    report.add(Subject::Installed, verdict)?;
    report.add(Subject::Enabled, enabled(&manager, game))?;
    report.add(Subject::Built, built(&manager, game));
    report.add(Subject::Clashes, clashes(&manager)?)
}

fn enabled(manager: &Manager, game: &Game) -> Verdict {
    let build = manager.how_to_build(game.proton);
    match manager.mods().enabled().iter().filter(|it| it.is_ours()).count() {
        0 => Err(format!("{MOD_TITLE} is not enabled. Tick it in the Mod Manager's list. {build}")),
        1 => Ok("It is enabled.".into()),
        count => {
            Err(format!("{count} copies of {MOD_TITLE} are enabled. Untick all but one, or install again. {build}"))
        }
    }
}

fn built(manager: &Manager, game: &Game) -> Verdict {
    let mods = manager.mods();
    let build = manager.how_to_build(game.proton);
    let has_dll = find_file(&mods.build(), DLL_ASSET).is_some();
    let has_encounters = installed_tiers(&mods.build()).len() == ENCOUNTERS.len();
    if !has_encounters && !is_extracted(manager) {
        return Err(format!(
            "The Mod Manager has not unpacked the game yet. Run its setup wizard from Settings, and let it extract Kingdom Hearts II. {build}"
        ));
    }
    let stale = mods.stale();
    let is_whole = has_dll && has_encounters && stale.is_none();
    // The build goes up the list, and ends at the first broken mod. OpenKH may accept syntax that we do not.
    for it in mods.enabled().iter().rev() {
        if let Err(why) = &it.yml
            && (!is_whole || matches!(why, ModError::NoAssets { .. }))
        {
            let title = it.title();
            return Err(format!(
                "The mod {title} stops the build. Untick it. {build}{DETAILS}Its mod.yml is at fault, as {why}."
            ));
        }
    }
    if !has_dll {
        return Err(format!("{MOD_TITLE} is not built yet, so the game will not load it. {build}"));
    }
    if let Some(sign) = stale {
        return Err(format!("The build is out of date: {sign}. {build}"));
    }
    if !has_encounters {
        return Err(format!(
            "The build lacks some of the co-op encounters. Move {MOD_TITLE} to the top of the Mod Manager's list. {build}"
        ));
    }
    Ok("It is built, and the build is up to date.".into())
}

fn is_extracted(manager: &Manager) -> bool {
    ENCOUNTERS.iter().all(|it| it.room_files().any(|file| find_file(&manager.layout.extraction, &file).is_some()))
}

/// `None` if nothing was found, but the game's own rooms could not be looked at.
fn clashes(manager: &Manager) -> Option<Verdict> {
    let Some(clash) = manager.mods().clashes(&manager.layout.extraction).into_iter().next() else {
        return is_extracted(manager).then(|| Ok("Neither the game nor another mod uses our program numbers.".into()));
    };
    Some(Err(match clash.with {
        Some(other) => format!(
            "The mod {other} also has {}, so one of the two would be lost. Untick it in the Mod Manager, and build again.",
            clash.what
        ),
        None => format!(
            "The game itself has {}, which {MOD_TITLE} would replace. Extract the game again in the Mod Manager's setup wizard. If this stays, uninstall {MOD_TITLE} and tell its makers.",
            clash.what
        ),
    }))
}

/// `None` before the DLL has made the file.
fn config(data: &Path) -> Option<Verdict> {
    Some(match DataDir::peek::<Settings>(data)? {
        Ok((.., warnings)) => Ok(plain(&format!("config.toml can be read. {}", warnings.join(" ")))),
        Err(error) => Err(plain(&error.to_string())),
    })
}
