//! Console commands, as typed on stdin or in a chat box.

use coop_party::{ChatLine, Game, Name, Request, Ruling, TextError, Travel, is_blank, nearest_command, plain, seam};

use crate::AccountProof;

const MAX_LINE_BYTES: usize = 4096;
/// Of a line that is no command, this many characters are quoted back.
const QUOTED_CHARACTERS: usize = 40;
const COMMANDS: &str = "/state, /say TEXT, /name NAME, /bot on|off, /propose MODE [TIER], /yes, /no, /go ZONE|NAME, \
                        /travel together|free, /skip, /call, /rules, /kick NAME, /ban NAME, /unban NAME, /lock, /unlock, \
                        /newcode, /host [new], /join CODE, /link LINK_CODE, /recover WORDS, /watch CODE, /recent, /rejoin [NUMBER], /leave, /end, /resync, /report, /quit";

/// A command that is for the program around the session to carry out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Let a bot play this character, or stop it.
    Bot(bool),
    /// End the program. Leave the party first.
    Quit,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Command {
    Request(Request),
    Action(Action),
    /// If no friend has this name, the player meant a zone, and the game has said `why_no_zone`.
    Visit {
        name: String,
        why_no_zone: String,
    },
    Kick(String),
    Ban(String),
    Rules,
    State,
    Host,
    HostNew,
    Join(String),
    Prove(AccountProof),
    Watch(String),
    Rejoin,
    Recent,
    RejoinRecent(usize),
    Leave,
    End,
    Help,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum CommandError {
    #[error("That line is longer than {MAX_LINE_BYTES} bytes.")]
    TooLong,
    #[error("That was not sent: {0}.")]
    Chat(TextError),
    #[error("That name will not do: {0}.")]
    Name(TextError),
    #[error("That name will not do: nobody could see it.")]
    BlankName,
    #[error("\"{0}\" is no tier. Give a small whole number.")]
    Tier(String),
    /// In the game's own words.
    #[error("{0}")]
    NoSuchRun(String),
    #[error("This game cannot be watched without playing.")]
    CannotSpectate,
    #[error("Say which run: /propose MODE [TIER].")]
    RunMissing,
    #[error("Say where: /go ZONE, or /go NAME.")]
    PlaceMissing,
    #[error("Paste the host's code after it: /{0} CODE.")]
    CodeMissing(String),
    #[error("Say whom: /{0} NAME.")]
    NameMissing(String),
    #[error("Say which: {0}.")]
    ChoiceMissing(&'static str),
    #[error("\"{line}\" is no command. Did you mean {usage}?")]
    Mistyped { line: String, usage: String },
    #[error("\"{line}\" is no command. {help}")]
    Unknown { line: String, help: String },
}

pub(crate) fn help(game: &dyn Game) -> String {
    let commands = [vec![COMMANDS], game.info().commands].concat();
    format!("Commands: {}", commands.join(", "))
}

/// A line that does not start with a slash is chat, and a blank one is nothing.
pub(crate) fn parse(line: &str, game: &dyn Game) -> Result<Option<Command>, CommandError> {
    let Some((word, rest)) = split(line)? else {
        return Ok(None);
    };
    if let Some(command) = parse_engine_command(&word, &rest, game)? {
        return Ok(Some(command));
    }
    let is_games_own = |usage: &&str| usage.split(' ').next().and_then(|first| first.strip_prefix('/')) == Some(&word);
    if game.info().commands.iter().any(is_games_own) {
        return Ok(Some(Command::Request(Request::Command(seam::Command::new(&word, &rest)))));
    }
    let line = plain(line).chars().take(QUOTED_CHARACTERS).collect();
    Err(match nearest_command(&word, session_commands().chain(game.info().commands)) {
        Some(usage) => CommandError::Mistyped { line, usage: usage.into() },
        None => CommandError::Unknown { line, help: help(game) },
    })
}

/// The usage of each command that the engine itself has.
#[doc(hidden)]
pub fn session_commands() -> impl Iterator<Item = &'static str> {
    COMMANDS.split(", ").chain(["/help"])
}

/// The command's word, in lower case and without its slash, and what follows it.
pub(crate) fn split(line: &str) -> Result<Option<(String, String)>, CommandError> {
    if line.len() > MAX_LINE_BYTES {
        return Err(CommandError::TooLong);
    }
    let line = plain(line);
    let (word, rest) = match line.strip_prefix('/') {
        Some(command) => command.split_once(' ').unwrap_or((command, "")),
        None if line.is_empty() => return Ok(None),
        None => ("say", line.as_str()),
    };
    Ok(Some((word.to_lowercase(), rest.into())))
}

/// `None` if it is none of the engine's.
fn parse_engine_command(word: &str, rest: &str, game: &dyn Game) -> Result<Option<Command>, CommandError> {
    let lowered = rest.to_lowercase();
    let arguments = Vec::from_iter(lowered.split_whitespace());
    let request = Command::Request;
    let command = match (word, arguments.as_slice()) {
        ("say", _) => request(Request::Say(ChatLine::new(rest).map_err(CommandError::Chat)?)),
        ("name", [_, ..]) if is_blank(rest) => return Err(CommandError::BlankName),
        ("name", _) => request(Request::Rename(Name::new(rest).map_err(CommandError::Name)?)),

        ("propose", [mode]) => propose(game, mode, "1")?,
        ("propose", [mode, tier]) => propose(game, mode, tier)?,
        ("propose", _) => return Err(CommandError::RunMissing),
        ("yes", []) => request(Request::Answer(true)),
        ("no", []) => request(Request::Answer(false)),
        ("rules", []) => Command::Rules,

        ("go", []) => return Err(CommandError::PlaceMissing),
        ("go", _) => match game.place(&arguments.join(" ")) {
            Ok(location) => request(Request::Go(location)),
            Err(why_no_zone) => Command::Visit { name: rest.trim().into(), why_no_zone },
        },
        ("travel", ["together"]) => request(Request::SetTravel(Travel::Together)),
        ("travel", ["free"]) => request(Request::SetTravel(Travel::Free)),
        ("travel", _) => return Err(CommandError::ChoiceMissing("/travel together, or /travel free")),
        ("skip", []) => request(Request::Skip),
        ("call", []) => request(Request::Call),

        ("kick" | "ban" | "unban", []) => return Err(CommandError::NameMissing(word.into())),
        ("kick", _) => Command::Kick(rest.trim().into()),
        ("ban", _) => Command::Ban(rest.trim().into()),
        ("unban", _) => request(Request::Moderate(Ruling::Unban(ChatLine::shortened(rest)))),
        ("lock", []) => request(Request::Moderate(Ruling::Lock(true))),
        ("unlock", []) => request(Request::Moderate(Ruling::Lock(false))),
        ("newcode", []) => request(Request::Moderate(Ruling::NewCode(coop_disk::random()))),

        ("host", []) => Command::Host,
        ("host", ["new"]) => Command::HostNew,
        ("watch", _) if !game.can_spectate() => return Err(CommandError::CannotSpectate),
        ("join" | "watch", []) => return Err(CommandError::CodeMissing(word.into())),
        ("join", _) => Command::Join(rest.into()),
        ("watch", _) => Command::Watch(rest.into()),
        // A link code has two parts. So one field or button can take either.
        ("link", [_] | [_, _]) => Command::Prove(AccountProof::LinkCode(rest.into())),
        ("link" | "recover", [_, ..]) => Command::Prove(AccountProof::RecoveryPhrase(rest.into())),
        ("rejoin", []) => Command::Rejoin,
        ("rejoin", [number]) if let Ok(number) = number.parse() => Command::RejoinRecent(number),
        ("recent", []) => Command::Recent,
        ("leave", []) => Command::Leave,
        ("end", []) => Command::End,

        ("bot", ["on"]) => Command::Action(Action::Bot(true)),
        ("bot", ["off"]) => Command::Action(Action::Bot(false)),
        ("bot", _) => return Err(CommandError::ChoiceMissing("/bot on, or /bot off")),
        ("quit", []) => Command::Action(Action::Quit),
        ("state", []) => Command::State,
        ("resync", []) => request(Request::Resync),
        ("report", []) => request(Request::Report),
        ("help", _) => Command::Help,
        _ => return Ok(None),
    };
    Ok(Some(command))
}

fn propose(game: &dyn Game, mode: &str, tier: &str) -> Result<Command, CommandError> {
    let tier = tier.parse().map_err(|_| CommandError::Tier(tier.into()))?;
    let location = game.run(mode, tier).map_err(CommandError::NoSuchRun)?;
    Ok(Command::Request(Request::Propose(location)))
}
