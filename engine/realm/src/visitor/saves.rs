//! For a game whose character is a save: fetching the realm's, and having it keep each new one.

use std::time::Duration;

use coop_party::Event;
use coop_wire::Time;

use super::context::Context;
use crate::message::{AccountRequest, Character, Slot, ToNode, ToRealm, parts_of};
use crate::reasons::Rejection;

/// Before a save that could not be fetched or stored is tried again.
const RETRY_PAUSE: Duration = Duration::from_secs(5);
const NOT_FETCHED: &str =
    "The realm's save for this character has not arrived yet, so this one is only on your PC. Save again in a moment.";
const ANOTHER_GAME: &str = "This game is not the one that the realm has for this character, so it is saved only on your \
     PC. Load the realm's save, or make another character for this one.";

/// The newest save of the character in play.
#[derive(Default)]
enum Newest {
    #[default]
    None,
    /// The realm has one, which is asked for from this time on.
    Unfetched(Time),
    Known(Vec<u8>),
}

#[derive(Default)]
pub(super) struct Saves {
    slot: Option<Slot>,
    newest: Newest,
    /// The game has yet to be given `newest`.
    is_fresh: bool,
    /// Those that the realm has neither stored nor refused, the oldest first.
    unstored: Vec<(Slot, Vec<u8>)>,
    /// The first of those is on its way. Only one is at a time, so an answer cannot be taken for another's.
    is_sending: bool,
    next_send: Time,
    /// Whose the game in memory has become, by a save. Two characters may have begun from one game, and look alike.
    saved_for: Option<Slot>,
}

impl Saves {
    pub(super) fn handle_new_login(&mut self) {
        self.is_sending = false;
    }

    pub(super) fn slot(&self) -> Option<Slot> {
        self.slot
    }

    pub(super) fn note_load(&mut self) {
        self.saved_for = None;
    }

    pub(super) fn handle_character(&mut self, now: Time, character: &Character) {
        if self.slot.replace(character.slot) != Some(character.slot) {
            self.newest = if character.has_save { Newest::Unfetched(now) } else { Newest::None };
        }
    }

    pub(super) fn handle_fetched(&mut self, save: Vec<u8>) {
        if matches!(self.newest, Newest::Unfetched(_)) {
            self.newest = Newest::Known(save);
            self.is_fresh = true;
        }
    }

    pub(super) fn take_fetched(&mut self) -> Option<Vec<u8>> {
        match (std::mem::take(&mut self.is_fresh), &self.newest) {
            (true, Newest::Known(save)) => Some(save.clone()),
            _ => None,
        }
    }

    /// `goes_on_from` says whether `save` is of the same game as the one that it would replace.
    pub(super) fn store(&mut self, cx: &mut Context, save: Vec<u8>, goes_on_from: impl FnOnce(&[u8]) -> bool) {
        let Some(slot) = self.slot else {
            return;
        };
        let is_anothers = self.saved_for.is_some_and(|other| other != slot);
        match &self.newest {
            Newest::Unfetched(_) => return cx.emit(Event::error(NOT_FETCHED)),
            Newest::Known(last) if is_anothers || !goes_on_from(last) => return cx.emit(Event::error(ANOTHER_GAME)),
            _ => {}
        }
        self.newest = Newest::Known(save.clone());
        self.is_fresh = false;
        self.saved_for = Some(slot);
        let mut waiting = self.unstored.iter_mut().skip(self.is_sending.into());
        match waiting.find(|(of, _)| *of == slot) {
            Some((_, older)) => *older = save,
            None => self.unstored.push((slot, save)),
        }
    }

    pub(super) fn handle_answer(&mut self, cx: &mut Context, answer: Result<(), Rejection>) {
        if !std::mem::take(&mut self.is_sending) {
            return;
        }
        match answer {
            Err(Rejection::DatabaseAway | Rejection::TooFast) => {
                self.next_send = cx.now + RETRY_PAUSE;
                return cx.emit(Event::error("The realm could not store your save yet. It is being tried again."));
            }
            Err(rejection) => cx.emit(Event::error(rejection)),
            Ok(()) if self.unstored.len() == 1 => cx.emit(Event::notice("The realm has your save.")),
            Ok(()) => {}
        }
        self.unstored.remove(0);
    }

    /// Call it in each frame with a link.
    pub(super) fn send(&mut self, cx: &mut Context) {
        if let Newest::Unfetched(next_try) = &mut self.newest
            && cx.now >= *next_try
        {
            *next_try = cx.now + RETRY_PAUSE;
            cx.send(&ToNode::Request(ToRealm::Account(AccountRequest::FetchSave)));
        }
        if let Some((of, save)) = self.unstored.first().filter(|_| !self.is_sending && cx.now >= self.next_send) {
            self.is_sending = true;
            for (part, is_last) in parts_of(save) {
                cx.send(&ToNode::SavePart { of: *of, part, is_last });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use coop_party::PartySecret;
    use coop_party::seam::GameInfo;
    use coop_wire::{BootId, ChatLine, Name, Packet};

    use super::*;
    use crate::VisitorConfig;

    fn in_play(has_save: bool) -> (Saves, Context) {
        let game = GameInfo::new("a game", "1");
        let name = Name::shortened("Ash");
        let config =
            VisitorConfig { game, boot: BootId(1), secret: PartySecret([0; 12]), nodes: Vec::new(), name, proof: None };
        let mut cx = Context::new(Time::default(), config);
        cx.is_linked = true;
        let mut saves = Saves::default();
        saves.handle_character(cx.now, &character(1, has_save));
        (saves, cx)
    }

    fn character(slot: u8, has_save: bool) -> Character {
        Character { slot: Slot(slot), description: ChatLine::shortened("a hero"), profile: String::new(), has_save }
    }

    /// Each save that is sent, and an empty one for a request to fetch.
    fn sent(saves: &mut Saves, cx: &mut Context) -> Vec<Vec<u8>> {
        saves.send(cx);
        let content = |packet: Packet| match coop_wire::decode(packet.bytes()).unwrap() {
            ToNode::SavePart { part, .. } => part,
            _ => Vec::new(),
        };
        cx.outgoing.drain(..).map(content).collect()
    }

    #[test]
    fn the_newest_save_is_sent_until_the_realm_has_it() {
        let (mut saves, mut cx) = in_play(false);
        saves.store(&mut cx, vec![1], |_| true);
        assert_eq!(sent(&mut saves, &mut cx), [[1]]);
        saves.store(&mut cx, vec![2], |last| last == [1]);
        saves.store(&mut cx, vec![3], |last| last == [2]);
        saves.handle_answer(&mut cx, Ok(()));
        assert_eq!(sent(&mut saves, &mut cx), [[3]]);
        assert!(cx.events.is_empty(), "the player is not told of an older one");

        saves.handle_new_login();
        assert_eq!(sent(&mut saves, &mut cx), [[3]]);
        saves.handle_answer(&mut cx, Err(Rejection::DatabaseAway));
        assert!(sent(&mut saves, &mut cx).is_empty());
        cx.now = cx.now + RETRY_PAUSE;
        assert_eq!(sent(&mut saves, &mut cx), [[3]]);
        saves.handle_answer(&mut cx, Ok(()));
        assert_eq!(cx.events.back(), Some(&Event::notice("The realm has your save.")));
        assert!(sent(&mut saves, &mut cx).is_empty());
    }

    #[test]
    fn one_characters_game_does_not_replace_the_save_of_another_that_began_alike() {
        let (mut saves, mut cx) = in_play(false);
        saves.store(&mut cx, vec![1], |_| true);
        saves.handle_character(cx.now, &character(2, false));
        saves.store(&mut cx, vec![2], |_| true);
        saves.handle_character(cx.now, &character(1, true));
        saves.handle_fetched(vec![1]);
        saves.store(&mut cx, vec![3], |_| true);
        assert_eq!(saves.unstored, [(Slot(1), vec![1]), (Slot(2), vec![2])]);
        assert_eq!(cx.events.back(), Some(&Event::error(ANOTHER_GAME)));

        saves.note_load();
        saves.store(&mut cx, vec![4], |_| true);
        assert_eq!(saves.unstored[0], (Slot(1), vec![4]));
    }

    #[test]
    fn the_realms_save_is_asked_for_until_it_comes_and_no_other_game_replaces_it() {
        let (mut saves, mut cx) = in_play(true);
        for _ in 0..2 {
            saves.store(&mut cx, vec![1], |_| true);
            assert_eq!(sent(&mut saves, &mut cx), [[0; 0]]);
            cx.now = cx.now + RETRY_PAUSE;
        }
        saves.handle_fetched(vec![7]);
        assert_eq!([saves.take_fetched(), saves.take_fetched()], [Some(vec![7]), None]);
        saves.store(&mut cx, vec![1], |_| false);
        assert!(sent(&mut saves, &mut cx).is_empty());
        assert_eq!(cx.events.back(), Some(&Event::error(ANOTHER_GAME)));
    }
}
