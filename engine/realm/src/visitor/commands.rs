//! The console's commands in a realm.
//!
//! Names are compared without their spaces, so a name is always one word: `/tell BigAsh hello` finds Big Ash.

use coop_wire::{ChatLine, Name, TextError, nearest_command};

use crate::message::{
    AccountRequest, DuelRequest, Emote, Footing, PartyRequest, Penalty, ReportId, Sanction, Slot, ToRealm, Wish,
};
use crate::query::Span;

/// The longest that is not for good.
const MAX_MINUTES: u32 = 10 * 365 * 24 * 60;

pub(super) const HELP: &str = "In a realm: /who, /tell NAME TEXT, /p TEXT, /emote wave|cheer|bow|laugh|dance, \
     /invite NAME, /accept, /decline, /part, /remove NAME, /post TEXT|off, /board, /apply NAME, /queue MODE [TIER]|off, \
     /propose MODE [TIER], /yes, /no, /go plaza, /duel NAME [geared], /queue duel, /duels, /spectate NAME, /ladder, \
     /inspect NAME, /friends, /friend NAME, /unfriend NAME, /block NAME, \
     /unblock NAME, /blocked, /report NAME REASON, /characters, /character new KIND|pick N|delete N, /link, /recovery, /export, \
     /deleteaccount NAME, /state, /leave. For moderators: /mute NAME TIME REASON, /kick NAME REASON, \
     /ban NAME TIME REASON, /pardon NAME, /reports, /close N";

/// How to type a command, and what it asks for if it was typed so.
type Parsed<T> = (&'static str, Option<T>);

/// Why a line that starts with one of a realm's commands was not sent.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum UsageError {
    #[error("That was not sent: {0}.")]
    Text(TextError),
    #[error("Type it like this: {0}.")]
    Malformed(&'static str),
}

/// `word` is in lower case and without its slash. `None` if it is none of a realm's.
pub fn parse_command(word: &str, rest: &str) -> Option<Result<ToRealm, UsageError>> {
    let (first, after_first) = split_word(rest);
    let line = |text| ChatLine::new(text).map_err(UsageError::Text);
    let (usage, request) = match word {
        "say" => return Some(line(rest).map(ToRealm::Say)),
        "p" => return Some(line(rest).map(ToRealm::SayToParty)),
        "tell" if let Ok(to) = Name::new(first) => {
            return Some(line(after_first).map(|text| ToRealm::Whisper { to, text }));
        }
        "tell" => ("/tell NAME TEXT", None),
        "emote" => {
            let emote = Emote::ALL.iter().find(|emote| rest.trim().eq_ignore_ascii_case(emote.word()));
            ("/emote wave, cheer, bow, laugh or dance", emote.copied().map(ToRealm::Emote))
        }
        _ if let Some((usage, request)) = duel_command(word, rest.trim()) => (usage, request.map(ToRealm::Duel)),
        _ if let Some((usage, request)) = party_command(word, rest.trim()) => (usage, request.map(ToRealm::Party)),
        _ => account_command(word, rest).map(|(usage, request)| (usage, request.map(ToRealm::Account)))?,
    };
    Some(request.ok_or(UsageError::Malformed(usage)))
}

/// What to tell a player whose `line` is no command of a realm, and none of the usages in `games_own`.
pub fn no_such_command(line: &str, games_own: &[&str]) -> String {
    let word = split_word(line).0.trim_start_matches('/').to_lowercase();
    let realms = HELP.split(['.', ',', ':']).map(str::trim).filter(|usage| usage.starts_with('/'));
    match nearest_command(&word, realms.chain(["/help", "/quit"]).chain(games_own.iter().copied())) {
        Some(usage) => format!("That is no command. Did you mean {usage}?"),
        None => "That is no command in a realm. See /help.".into(),
    }
}

fn duel_command(word: &str, rest: &str) -> Option<Parsed<DuelRequest>> {
    let (name, footing) = split_word(rest);
    let footing = match footing.to_lowercase().as_str() {
        "" => Some(Footing::Even),
        "geared" => Some(Footing::Geared),
        _ => None,
    };
    let challenge = Name::new(name).ok().zip(footing).map(|(name, footing)| DuelRequest::Challenge(name, footing));
    Some(match word {
        "duel" => ("/duel NAME, or /duel NAME geared to keep your levels and gear", challenge),
        "queue" if rest.eq_ignore_ascii_case("duel") => ("", Some(DuelRequest::Queue)),
        "duels" => ("/duels", rest.is_empty().then_some(DuelRequest::List)),
        "spectate" => ("/spectate NAME, with a name from /duels", Name::new(rest).ok().map(DuelRequest::Spectate)),
        _ => return None,
    })
}

fn party_command(word: &str, rest: &str) -> Option<Parsed<PartyRequest>> {
    use PartyRequest::*;
    let named = |request: fn(Name) -> PartyRequest| Name::new(rest).ok().map(request);
    let bare = |request| rest.is_empty().then_some(request);
    let is = |word: &str| rest.eq_ignore_ascii_case(word);
    Some(match word {
        "invite" => ("/invite NAME", named(Invite)),
        "accept" => ("/accept", bare(AnswerInvitation(true))),
        "decline" => ("/decline", bare(AnswerInvitation(false))),
        "part" => ("/part", bare(Part)),
        "remove" => ("/remove NAME", named(Remove)),
        "post" if is("off") => ("", Some(Post(None))),
        "post" => ("/post TEXT, or /post off", ChatLine::new(rest).ok().map(|text| Post(Some(text)))),
        "board" => ("/board", bare(Board)),
        "apply" => ("/apply NAME, with a name from /board", named(Apply)),
        "queue" if is("off") => ("", Some(Queue(None))),
        "queue" => ("/queue MODE [TIER], or /queue off", wish(rest).map(|wish| Queue(Some(wish)))),
        "propose" => ("/propose MODE [TIER]", wish(rest).map(Propose)),
        "yes" => ("/yes", bare(Answer(true))),
        "no" => ("/no", bare(Answer(false))),
        "go" if ["plaza", "hideout", "garden"].into_iter().any(is) => ("", Some(Return)),
        _ => return None,
    })
}

fn wish(rest: &str) -> Option<Wish> {
    let (mode, tier) = split_word(rest);
    let tier = if tier.is_empty() { 1 } else { tier.parse().ok()? };
    Some(Wish { mode: Name::new(&mode.to_lowercase()).ok()?, tier })
}

fn account_command(word: &str, rest: &str) -> Option<Parsed<AccountRequest>> {
    use AccountRequest::*;
    let (first, after_first) = split_word(rest);
    let named = |request: fn(Name) -> AccountRequest| Name::new(rest).ok().map(request);
    let bare = |request| rest.is_empty().then_some(request);
    Some(match word {
        "characters" => ("/characters", bare(Characters)),
        "character" => ("/character new KIND, /character pick N or /character delete N", character(first, after_first)),
        "inspect" => ("/inspect NAME", named(Inspect)),
        "ladder" => ("/ladder", bare(Ladder)),
        "friends" => ("/friends", bare(Friends)),
        "friend" => ("/friend NAME", named(Befriend)),
        "unfriend" => ("/unfriend NAME", named(Unfriend)),
        "blocked" => ("/blocked", bare(BlockedPlayers)),
        "block" => ("/block NAME", named(Block)),
        "unblock" => ("/unblock NAME", named(Unblock)),
        "report" => {
            let parts = Name::new(first).ok().zip(ChatLine::new(after_first).ok());
            ("/report NAME REASON", parts.map(|(name, reason)| Report { name, reason }))
        }
        "link" => ("/link", bare(LinkCode)),
        "recovery" => ("/recovery", bare(RecoveryPhrase)),
        "export" => ("/export", bare(Export)),
        "deleteaccount" => ("/deleteaccount NAME, with your own name", named(DeleteAccount)),
        "mute" => (
            "/mute NAME TIME REASON, with a time such as 30m, 12h, 7d or forever",
            timed(Penalty::Mute, first, after_first),
        ),
        "ban" => (
            "/ban NAME TIME REASON, with a time such as 30m, 12h, 7d or forever",
            timed(Penalty::Ban, first, after_first),
        ),
        "kick" => ("/kick NAME REASON", sanction(Penalty::Kick, first, Span::Minutes(0), after_first)),
        "pardon" | "unban" => ("/pardon NAME", named(Pardon)),
        "reports" => ("/reports", bare(OpenReports)),
        "close" => ("/close N, with a number from /reports", rest.parse().ok().map(|id| CloseReport(ReportId(id)))),
        _ => return None,
    })
}

fn split_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(' ').unwrap_or((text.trim(), ""));
    (word, rest.trim())
}

fn character(verb: &str, argument: &str) -> Option<AccountRequest> {
    let slot = || argument.parse().ok().map(Slot);
    match verb.to_lowercase().as_str() {
        "new" => Name::new(argument).ok().map(AccountRequest::NewCharacter),
        "pick" => slot().map(AccountRequest::PickCharacter),
        "delete" => slot().map(AccountRequest::DeleteCharacter),
        _ => None,
    }
}

fn timed(penalty: Penalty, name: &str, rest: &str) -> Option<AccountRequest> {
    let (time, reason) = split_word(rest);
    sanction(penalty, name, span(&time.to_lowercase())?, reason)
}

fn sanction(penalty: Penalty, name: &str, lasts: Span, reason: &str) -> Option<AccountRequest> {
    let reason = ChatLine::new(reason).ok()?;
    Some(AccountRequest::Sanction(Name::new(name).ok()?, Sanction { penalty, lasts, reason }))
}

fn span(time: &str) -> Option<Span> {
    if time == "forever" {
        return Some(Span::ForGood);
    }
    let units = [("m", 1), ("h", 60), ("d", 24 * 60)];
    let minutes = units
        .into_iter()
        .find_map(|(unit, minutes)| time.strip_suffix(unit)?.parse::<u32>().ok()?.checked_mul(minutes));
    minutes.filter(|minutes| (1..=MAX_MINUTES).contains(minutes)).map(Span::Minutes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistyped_command_is_answered_with_the_nearest_of_the_realms_and_the_games() {
        for (line, words) in [
            ("/Invtie Ash", "Did you mean /invite NAME?"),
            ("/telll Ash hello", "Did you mean /tell NAME TEXT?"),
            ("/selll gem", "Did you mean /sell ITEM?"),
            ("/mutte Ash", "Did you mean /mute NAME TIME REASON?"),
            ("/teleport", "See /help."),
        ] {
            let answer = no_such_command(line, &["/sell ITEM"]);
            assert!(answer.ends_with(words), "{answer}");
        }
    }

    #[test]
    fn a_ban_needs_a_name_a_time_and_a_reason() {
        let ban =
            Sanction { penalty: Penalty::Ban, lasts: Span::Minutes(720), reason: ChatLine::shortened("for spam") };
        let expected = ToRealm::Account(AccountRequest::Sanction(Name::shortened("Ash"), ban));
        assert_eq!(parse_command("ban", " Ash  12H for spam"), Some(Ok(expected)));
        for rest in ["", "Ash", "Ash 12h", "Ash soon spam", "Ash 0m spam", "Ash -1d spam", "Ash 4294967295d spam"] {
            let answer = parse_command("ban", rest).unwrap().unwrap_err().to_string();
            assert!(answer.contains("/ban NAME TIME REASON"), "{rest}");
        }
        assert_eq!(parse_command("buy", "shard"), None);
    }
}
