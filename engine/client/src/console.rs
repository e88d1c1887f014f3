//! Console commands, as typed on stdin or in a chat box.

use coop_core::{ChatLine, Game, Name, Request, Ruling, Seat, Travel, is_blank, plain};

const MAX_LINE_BYTES: usize = 4096;
const HELP: &str = "Commands: /state, /say TEXT, /name NAME, /bot on|off, /propose MODE [TIER], /yes, /no, /go ZONE|NAME, \
                    /travel together|free, /skip, /call, /ping [X Z], /rules, /edit [save|cancel], /allow NAME, /deny NAME, \
                    /kick NAME, /ban NAME, /unban NAME, /lock, /unlock, /newcode, \
                    /host [new], /join CODE, /watch CODE, /rejoin, /leave, /end, /resync, /report, /quit";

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
    /// To the friend of this name. If there is none, the player meant a zone, and this is what is wrong with it.
    Visit(String, String),
    /// A request about the player of this name.
    About(String, Concern),
    Watch(String),
    /// The town is read only when this runs, which may be in another moment.
    SaveEdit,
    Rules,
    State,
    Host,
    HostNew,
    Join(String),
    Rejoin,
    Leave,
    End,
    Help(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Concern {
    Allow(bool),
    Kick,
    Ban,
}

impl Concern {
    pub(crate) fn request(self, seat: Seat) -> Request {
        match self {
            Self::Allow(allowed) => Request::Allow(seat, allowed),
            Self::Kick => Request::Moderate(Ruling::Kick(seat)),
            Self::Ban => Request::Moderate(Ruling::Ban(seat)),
        }
    }
}

/// A line that does not start with a slash is chat, and a blank one is nothing.
pub(crate) fn parse(line: &str, game: &dyn Game) -> Result<Option<Command>, String> {
    if line.len() > MAX_LINE_BYTES {
        return Err(format!("That line is longer than {MAX_LINE_BYTES} bytes."));
    }
    let line = plain(line);
    let (word, rest) = match line.strip_prefix('/') {
        Some(command) => command.split_once(' ').unwrap_or((command, "")),
        None if line.is_empty() => return Ok(None),
        None => ("say", line.as_str()),
    };
    let (word, lowered) = (word.to_lowercase(), rest.to_lowercase());
    let arguments: Vec<_> = lowered.split_whitespace().collect();
    let request = Command::Request;
    Ok(Some(match (word.as_str(), arguments.as_slice()) {
        ("say", _) => request(Request::Say(ChatLine::new(rest).map_err(|why| format!("That was not sent: {why}."))?)),
        ("name", [_, ..]) if is_blank(rest) => return Err("That name will not do: nobody could see it.".into()),
        ("name", _) => {
            request(Request::Rename(Name::new(rest).map_err(|why| format!("That name will not do: {why}."))?))
        }
        ("propose", [mode]) => request(Request::Propose(game.run(mode, 1)?)),
        ("propose", [mode, tier]) => {
            let tier = tier.parse().map_err(|_| format!("\"{tier}\" is no tier. Give a small whole number."))?;
            request(Request::Propose(game.run(mode, tier)?))
        }
        ("yes", []) => request(Request::Answer(true)),
        ("no", []) => request(Request::Answer(false)),
        ("go", [_, ..]) => match game.place(&arguments.join(" ")) {
            Ok(location) => request(Request::Go(location)),
            Err(why) => Command::Visit(rest.trim().into(), why),
        },
        ("travel", ["together"]) => request(Request::SetTravel(Travel::Together)),
        ("travel", ["free"]) => request(Request::SetTravel(Travel::Free)),
        ("ping", []) => request(Request::Ping(None)),
        ("ping", _) => {
            let coordinate = |text: &&str| text.parse::<f32>().ok().filter(|it| it.abs() <= 1e6);
            match arguments.iter().map(coordinate).collect::<Option<Vec<_>>>().as_deref() {
                Some(&[x, z]) => request(Request::Ping(Some([x, 0.0, z].into()))),
                _ => return Err("Say where, in two numbers: /ping X Z. /ping alone points at you.".into()),
            }
        }
        ("rules", []) => Command::Rules,
        ("edit" | "allow" | "deny", _) if game.town().is_none() => return Err("This game has no town to edit.".into()),
        ("edit", []) => request(Request::BeginEdit),
        ("edit", ["save"]) => Command::SaveEdit,
        ("edit", ["cancel"]) => request(Request::CancelEdit),
        ("allow" | "deny", [_, ..]) => Command::About(rest.trim().into(), Concern::Allow(word == "allow")),
        ("kick", [_, ..]) => Command::About(rest.trim().into(), Concern::Kick),
        ("ban", [_, ..]) => Command::About(rest.trim().into(), Concern::Ban),
        ("unban", [_, ..]) => request(Request::Moderate(Ruling::Unban(ChatLine::shortened(rest)))),
        ("lock" | "unlock", []) => request(Request::Moderate(Ruling::Lock(word == "lock"))),
        ("newcode", []) => request(Request::Moderate(Ruling::NewCode(coop_disk::random()))),
        ("watch", _) if !game.can_spectate() => return Err("This game cannot be watched without playing.".into()),
        ("watch", [_, ..]) => Command::Watch(rest.into()),
        ("skip", []) => request(Request::Skip),
        ("call", []) => request(Request::Call),
        ("join", [_, ..]) => Command::Join(rest.into()),
        ("bot", ["on"]) => Command::Action(Action::Bot(true)),
        ("bot", ["off"]) => Command::Action(Action::Bot(false)),
        ("quit", []) => Command::Action(Action::Quit),
        ("state", []) => Command::State,
        ("host", []) => Command::Host,
        ("host", ["new"]) => Command::HostNew,
        ("rejoin", []) => Command::Rejoin,
        ("leave", []) => Command::Leave,
        ("end", []) => Command::End,
        ("resync", []) => request(Request::Resync),
        ("report", []) => request(Request::Report),
        ("propose", _) => return Err("Say which run: /propose MODE [TIER].".into()),
        ("go", _) => return Err("Say where: /go ZONE, or /go NAME.".into()),
        ("travel", _) => return Err("Say which: /travel together, or /travel free.".into()),
        ("join" | "watch", _) => return Err(format!("Paste the host's code after it: /{word} CODE.")),
        ("edit", _) => return Err("Say which: /edit, /edit save, or /edit cancel.".into()),
        ("allow" | "deny" | "kick" | "ban" | "unban", _) => return Err(format!("Say whom: /{word} NAME.")),
        ("bot", _) => return Err("Say which: /bot on, or /bot off.".into()),
        ("help", _) => Command::Help(HELP),
        _ => {
            return Err(format!(
                "\"{}\" is no command as it stands. {HELP}",
                line.chars().take(40).collect::<String>()
            ));
        }
    }))
}
