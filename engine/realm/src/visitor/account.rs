//! A visitor's copy of their account: the character and its rewards, and the lists that were last asked for.

use std::sync::Arc;

use coop_party::seam::{Orders, RealmCharacter};
use coop_party::{Event, Reward};
use coop_wire::{ChatLine, Name, WireError};

use super::context::Context;
use crate::message::{
    BoardEntry, Character, CharacterEntry, FriendEntry, Ladder, Pairing, Reply, ReportEntry, RewardCount, Welcome,
};
use crate::rules::Mode;

const MAX_FILE_BYTES: usize = 2 << 20;

/// For a menu. Each list is as the realm last gave it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lists {
    pub is_moderator: bool,
    pub archetypes: Vec<Name>,
    pub modes: Vec<Mode>,
    pub has_duels: bool,
    pub duels: Vec<Pairing>,
    pub ladder: Ladder,
    pub characters: Vec<CharacterEntry>,
    pub friends: Vec<FriendEntry>,
    pub blocked: Vec<Name>,
    pub board: Vec<BoardEntry>,
    pub reports: Vec<ReportEntry>,
    pub inspected: Option<(Name, ChatLine)>,
}

#[derive(Default)]
pub(super) struct AccountCopy {
    character: Option<RealmCharacter>,
    rewards_heard: Option<RewardCount>,
    /// For the game to show.
    rewards: Vec<Reward>,
    lists: Arc<Lists>,
    /// The parts of a file that have come.
    arriving: Vec<u8>,
}

impl AccountCopy {
    pub(super) fn lists(&self) -> &Arc<Lists> {
        &self.lists
    }

    pub(super) fn rewards_heard(&self) -> Option<RewardCount> {
        self.rewards_heard
    }

    pub(super) fn handle_welcome(&mut self, cx: &mut Context, welcome: Welcome) {
        let Welcome { name, is_moderator, character, rewards, archetypes, modes, has_duels, greeting, .. } = welcome;
        if let Some(text) = greeting.filter(|_| self.character.is_none()) {
            cx.emit(Event::notice(format!("From the server: {text}")));
        }
        cx.config.name = name;
        // A link code works only once.
        cx.config.proof = None;
        self.lists = Lists { is_moderator, archetypes, modes, has_duels, ..Lists::default() }.into();
        self.rewards_heard = Some(rewards);
        self.arriving.clear();
        self.handle_character(character);
    }

    pub(super) fn handle_character(&mut self, character: Character) {
        self.character = Some(RealmCharacter::new(character.profile));
    }

    pub(super) fn handle_rewards(&mut self, cx: &mut Context, rewards: Vec<Reward>, count: RewardCount) {
        cx.events.extend(rewards.iter().map(|reward| Event::reward(reward.id)));
        self.rewards.extend(rewards);
        self.rewards_heard = Some(count);
    }

    /// Returns the file, once it is whole.
    pub(super) fn handle_part(&mut self, part: Vec<u8>, is_last: bool) -> Result<Option<Vec<u8>>, WireError> {
        if self.arriving.len() + part.len() > MAX_FILE_BYTES {
            return Err(WireError::Oversized);
        }
        self.arriving.extend(part);
        Ok(is_last.then(|| std::mem::take(&mut self.arriving)))
    }

    pub(super) fn handle_reply(&mut self, cx: &mut Context, reply: Reply) {
        let is_secret = matches!(reply, Reply::LinkCode(..) | Reply::RecoveryPhrase(_));
        cx.emit(if is_secret { Event::secret(&reply) } else { Event::notice(&reply) });
        let lists = Arc::make_mut(&mut self.lists);
        match reply {
            Reply::Characters(characters) => lists.characters = characters,
            Reply::Friends(friends) => lists.friends = friends,
            Reply::Duels(duels) => lists.duels = duels,
            Reply::Ladder(ladder) => lists.ladder = ladder,
            Reply::Board(board) => lists.board = board,
            Reply::OpenReports(reports) => lists.reports = reports,
            Reply::ReportClosed(id) => lists.reports.retain(|report| report.id != id),
            Reply::Inspected(name, description) => lists.inspected = Some((name, description)),
            Reply::BlockedPlayers(names) => lists.blocked = names,
            Reply::Unblocked(name) => lists.blocked.retain(|blocked| *blocked != name),
            _ => {}
        }
    }

    pub(super) fn order(&mut self, orders: &mut Orders) {
        orders.character.clone_from(&self.character);
        orders.rewards.clear();
        orders.rewards.append(&mut self.rewards);
    }
}
