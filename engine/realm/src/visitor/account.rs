//! A visitor's copy of their account: the character, its rewards and its save, and the lists that were last asked for.

use std::sync::Arc;

use coop_party::seam::{Orders, RealmCharacter};
use coop_party::{Event, Reward};
use coop_wire::{ChatLine, Name, WireError};

use super::context::Context;
use crate::message::{
    AccountRequest, BoardEntry, Character, CharacterEntry, FileKind, FriendEntry, Reply, ReportEntry, RewardCount,
    Slot, ToNode, ToRealm, Welcome, parts_of,
};
use crate::reasons::Rejection;
use crate::rules::Mode;

const MAX_FILE_BYTES: usize = 2 << 20;

/// For a menu. Each list is as the realm last gave it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lists {
    pub is_moderator: bool,
    pub archetypes: Vec<Name>,
    pub modes: Vec<Mode>,
    pub characters: Vec<CharacterEntry>,
    pub friends: Vec<FriendEntry>,
    pub board: Vec<BoardEntry>,
    pub reports: Vec<ReportEntry>,
    pub inspected: Option<(Name, ChatLine)>,
}

#[derive(Default)]
pub(super) struct AccountCopy {
    slot: Option<Slot>,
    character: Option<RealmCharacter>,
    rewards_heard: Option<RewardCount>,
    /// For the game to show.
    rewards: Vec<Reward>,
    lists: Arc<Lists>,
    /// The save of the character in play is yet to be asked for.
    wants_save: bool,
    /// Until the realm has it or has refused it, and whether it is on its way.
    unstored_save: Option<(Slot, Vec<u8>, bool)>,
    arriving: Vec<u8>,
    /// Each until it is taken.
    export: Option<Vec<u8>>,
    fetched_save: Option<Vec<u8>>,
}

impl AccountCopy {
    pub(super) fn lists(&self) -> &Arc<Lists> {
        &self.lists
    }

    pub(super) fn rewards_heard(&self) -> Option<RewardCount> {
        self.rewards_heard
    }

    pub(super) fn take_file(&mut self, kind: FileKind) -> Option<Vec<u8>> {
        match kind {
            FileKind::Export => self.export.take(),
            FileKind::Save => self.fetched_save.take(),
        }
    }

    pub(super) fn store_save(&mut self, save: Vec<u8>) {
        self.unstored_save = self.slot.map(|slot| (slot, save, false));
    }

    pub(super) fn handle_welcome(&mut self, cx: &mut Context, welcome: Welcome) {
        let Welcome { name, is_moderator, character, rewards, unheard_rewards, archetypes, modes, greeting, .. } =
            welcome;
        cx.emit(Event::logged_in(name.as_str(), character.description.as_str()));
        if let Some(text) = greeting.filter(|_| self.slot.is_none()) {
            cx.emit(Event::notice(format!("From the server: {text}")));
        }
        cx.events.extend(unheard_rewards.into_iter().map(Event::reward));
        cx.config.name = name;
        // A link code works only once.
        cx.config.proof = None;
        self.lists = Lists { is_moderator, archetypes, modes, ..Lists::default() }.into();
        self.rewards_heard = Some(rewards);
        self.arriving.clear();
        if let Some((.., is_sent)) = &mut self.unstored_save {
            *is_sent = false;
        }
        self.handle_character(character);
    }

    pub(super) fn handle_character(&mut self, character: Character) {
        if self.slot.replace(character.slot) != Some(character.slot) {
            self.wants_save = character.has_save;
        }
        self.character = Some(RealmCharacter::new(character.profile));
    }

    pub(super) fn handle_rewards(&mut self, cx: &mut Context, rewards: Vec<Reward>, count: RewardCount) {
        cx.events.extend(rewards.iter().map(|reward| Event::reward(reward.id)));
        self.rewards.extend(rewards);
        self.rewards_heard = Some(count);
    }

    pub(super) fn handle_part(&mut self, kind: FileKind, part: Vec<u8>, is_last: bool) -> Result<(), WireError> {
        if self.arriving.len() + part.len() > MAX_FILE_BYTES {
            return Err(WireError::Oversized);
        }
        self.arriving.extend(part);
        let file = is_last.then(|| std::mem::take(&mut self.arriving));
        match kind {
            FileKind::Export => self.export = file,
            FileKind::Save => self.fetched_save = file,
        }
        Ok(())
    }

    pub(super) fn handle_reply(&mut self, cx: &mut Context, reply: Reply) {
        let is_secret = matches!(reply, Reply::LinkCode(..) | Reply::RecoveryPhrase(_));
        cx.emit(if is_secret { Event::secret(&reply) } else { Event::notice(&reply) });
        let lists = Arc::make_mut(&mut self.lists);
        match reply {
            Reply::Characters(characters) => lists.characters = characters,
            Reply::Friends(friends) => lists.friends = friends,
            Reply::Board(board) => lists.board = board,
            Reply::OpenReports(reports) => lists.reports = reports,
            Reply::ReportClosed(id) => lists.reports.retain(|report| report.id != id),
            Reply::Inspected(name, description) => lists.inspected = Some((name, description)),
            Reply::SaveStored => drop(self.unstored_save.take_if(|(.., is_sent)| *is_sent)),
            _ => {}
        }
    }

    pub(super) fn handle_rejection(&mut self, cx: &mut Context, rejection: Rejection) {
        if matches!(rejection, Rejection::Save(_)) {
            self.unstored_save.take_if(|(.., is_sent)| *is_sent);
        }
        cx.emit(Event::error(rejection));
    }

    /// Call it in each frame.
    pub(super) fn send(&mut self, cx: &mut Context) {
        if !cx.is_linked {
            return;
        }
        if std::mem::take(&mut self.wants_save) {
            cx.send(&ToNode::Request(ToRealm::Account(AccountRequest::FetchSave)));
        }
        if let Some((of, save, is_sent @ false)) = &mut self.unstored_save {
            *is_sent = true;
            for (part, is_last) in parts_of(save) {
                cx.send(&ToNode::SavePart { of: *of, part, is_last });
            }
        }
    }

    pub(super) fn order(&mut self, orders: &mut Orders) {
        orders.character.clone_from(&self.character);
        orders.rewards.clear();
        orders.rewards.append(&mut self.rewards);
    }
}
