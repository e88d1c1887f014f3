//! The founder's town on every screen, and editing it.
//!
//! The town and the right to edit it are attributes of the party, so they outlive a host and reach whoever comes later.
//! An editor's requests are signals to the founder's game, which alone decides and stores.

mod editor;
mod founder;
mod shared;

use arena_game::{Flaw, OwnTown, Profile, Town, World};
use coop_client::{AttributesVersion, Command, GameEvent, Orders, Report, Seat, Vault};
pub use shared::EditError;

use self::editor::Editor;
use self::founder::Founder;
use self::shared::{Layout, News, Rights};

/// For `GameInfo::commands`.
pub(crate) const COMMANDS: [&str; 3] = ["/edit [save|cancel]", "/allow NAME", "/deny NAME"];

pub(crate) fn is_command(word: &str) -> bool {
    COMMANDS.iter().any(|usage| usage[1..].split(' ').next() == Some(word))
}

/// Who edits the town and who may, for a window to show.
#[derive(Clone)]
pub struct Editing {
    founder_seat: Option<Seat>,
    rights: Rights,
}

impl Editing {
    pub fn editor(&self) -> Option<Seat> {
        self.founder_seat.and(self.rights.lease).map(|lease| lease.editor)
    }

    pub fn may_edit(&self, seat: Seat) -> bool {
        self.founder_seat == Some(seat) || self.rights.allowed.contains(&seat)
    }

    /// Whether the editor's layout is on its way to the founder's disk.
    pub fn is_being_stored(&self) -> bool {
        self.rights.lease.is_some_and(|lease| lease.is_being_stored)
    }
}

#[derive(Default)]
pub struct SharedTown {
    /// The party's attributes, decoded when they last changed.
    version: AttributesVersion,
    layout: Option<Layout>,
    rights: Rights,
    /// `None` while they are away.
    founder_seat: Option<Seat>,

    /// While this player is the founder.
    founder: Option<Founder>,
    /// This player's own town when it last changed, and its bytes.
    own: Option<(OwnTown, Layout)>,
    editor: Editor,
    /// What the town on screen was made from.
    shown: Layout,
    events: Vec<GameEvent>,
}

impl SharedTown {
    /// Whether the town on screen is this player's draft.
    pub fn is_editing(&self) -> bool {
        self.editor.is_editing()
    }

    pub fn editing(&self) -> Editing {
        Editing { founder_seat: self.founder_seat, rights: self.rights.clone() }
    }

    /// How many this game has stored since it became the founder's.
    pub fn layouts_saved(&self) -> u64 {
        self.founder.as_ref().map_or(0, Founder::layouts_saved)
    }

    /// Changes this player's draft, which nobody else sees until it is handed in.
    pub(crate) fn edit<T>(
        &self,
        world: &mut World,
        edit: impl FnOnce(&mut Town) -> Result<T, Flaw>,
    ) -> Result<T, EditError> {
        if !self.is_editing() {
            return Err(EditError::NotEditing);
        }
        change_shown(world, edit).map_err(EditError::IllegalChange)
    }

    pub(crate) fn report(&mut self, report: &mut Report) {
        if let (Some(founder), Some((_, own))) = (&mut self.founder, &self.own) {
            if self.layout.as_ref() != Some(own) {
                report.set_party_attribute(own);
            }
            if self.rights != *founder.rights() {
                report.set_party_attribute(founder.rights());
            }
            founder.report(report);
        }
        self.editor.report(report);
        report.events.append(&mut self.events);
    }

    pub(crate) fn obey(&mut self, orders: &Orders, world: &mut World, vault: &mut Vault<Profile>) {
        if self.version != orders.attributes_version {
            self.version = orders.attributes_version;
            self.layout = orders.party_attribute();
            self.rights = orders.party_attribute().unwrap_or_default();
        }
        self.founder_seat =
            orders.members.iter().find(|member| member.founder && member.connected).map(|member| member.seat);
        self.founder = orders.founder.then(|| self.founder.take().unwrap_or_default());

        for command in &orders.commands {
            self.run(command, orders, world);
        }
        if let Some(founder) = &mut self.founder {
            founder.obey(orders, vault);
            self.note_own_town(&vault.profile().town);
        }
        self.tell_news(orders);

        let was_editing = self.is_editing();
        self.editor.follow(orders, self.founder_seat, self.rights.lease);
        if was_editing && self.founder_seat.is_none() {
            self.events.push(GameEvent::Notice("Your edit of the town has ended, as the host is away.".into()));
        }
        self.show(world, was_editing);
    }

    fn run(&mut self, command: &Command, orders: &Orders, world: &World) {
        let done = match command.word.as_str() {
            "edit" => self.editor.command(self.founder_seat, &command.argument, || Layout(world.town().to_bytes())),
            "allow" | "deny" if command.argument.is_empty() => Err(EditError::NameMissing),
            "allow" | "deny" => match (&mut self.founder, orders.member_named(&command.argument)) {
                (None, _) => Err(EditError::NotOwner),
                (Some(founder), Ok(friend)) => founder.set_allowed(friend, command.word == "allow"),
                (Some(_), Err(error)) => return self.events.push(GameEvent::Error(error.to_string())),
            },
            _ => Ok(()),
        };
        if let Err(error) = done {
            self.events.push(GameEvent::Error(error.to_string()));
        }
    }

    fn note_own_town(&mut self, town: &OwnTown) {
        if self.own.as_ref().is_none_or(|(last, _)| last != town) {
            self.own = Some((town.clone(), Layout(town.shown().to_bytes())));
        }
    }

    fn tell_news(&mut self, orders: &Orders) {
        for (seat, news) in orders.signals::<News>() {
            if orders.member(seat).is_some_and(|sender| sender.founder) {
                let event = if matches!(news, News::Refused(_)) { GameEvent::Error } else { GameEvent::Notice };
                self.events.push(event(news.to_string()));
            }
        }
    }

    fn show(&mut self, world: &mut World, was_editing: bool) {
        let own = self.own.as_ref().filter(|_| self.founder.is_some()).map(|(_, layout)| layout);
        let newest = own.or(self.layout.as_ref()).unwrap_or(&self.shown);
        if *newest == self.shown && was_editing == self.is_editing() {
            return;
        }
        self.shown = newest.clone();
        // A town that is not legal could trap a hero.
        let town = Town::from_bytes(&self.shown.0).filter(|town| town.check(town).is_ok()).unwrap_or_default();
        if was_editing && self.is_editing() {
            // The founder has bought something.
            change_shown(world, |draft| draft.restock(&town));
        } else {
            world.show_town(town.into());
        }
    }
}

fn change_shown<T>(world: &mut World, change: impl FnOnce(&mut Town) -> T) -> T {
    let mut town = Town::clone(world.town());
    let result = change(&mut town);
    world.show_town(town.into());
    result
}
