//! What is on each page of a realm's menu. A button can do nothing that the console cannot.

use coop_realm::{Emote, Mode, Pairing, ReportId, Slot, Subject};

use super::HudRealm;

const PHRASES: [&str; 8] =
    ["Hello!", "Anyone for a run?", "Yes.", "No.", "Thank you!", "Sorry!", "Wait a moment.", "Goodbye!"];
const REASONS: [&str; 4] = ["Insults", "Spam", "Cheating", "An offensive name"];
/// A label, and the command and time for it.
const SANCTIONS: [(&str, &str, &str); 6] = [
    ("Mute for an hour", "mute", "1h"),
    ("Mute for a day", "mute", "1d"),
    ("Kick", "kick", ""),
    ("Ban for a day", "ban", "1d"),
    ("Ban for a week", "ban", "7d"),
    ("Ban for good", "ban", "forever"),
];

/// What an adventure is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Purpose {
    Propose,
    Queue,
    Post,
}

/// What a press would take for good.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Loss {
    Character,
    Account,
    RecoveryPhrase,
}

impl Loss {
    fn warning(self) -> &'static str {
        match self {
            Self::Character => "A deleted character cannot be brought back.",
            Self::Account => "A deleted account cannot be brought back.",
            Self::RecoveryPhrase => "Any phrase that you have had before stops working.",
        }
    }

    fn button(self) -> &'static str {
        if self == Self::RecoveryPhrase { "Make a new one" } else { "Delete for good" }
    }

    /// The menu stays open on a new phrase, which has to be written down.
    fn next_page(self) -> Page {
        if self == Self::RecoveryPhrase { Page::Account } else { Page::First }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Page {
    First,
    Modes(Purpose),
    Tiers(Purpose, Mode),
    Party,
    Board,
    Duels,
    Ladder,
    /// As they stood when it was opened, so that no button moves.
    Nearby(Vec<String>),
    Friends,
    Blocked,
    Player(String),
    Talk,
    /// Each holds the start of the line that a choice completes.
    Phrases(String),
    Reasons(String),
    Emotes,
    Sanctions(String),
    Reports,
    Report(ReportId),
    Characters,
    Character(Slot),
    Account,
    /// With its line.
    Confirm(Loss, String),
}

#[derive(Clone)]
pub(super) struct Item {
    pub(super) label: String,
    pub(super) line: Option<String>,
    pub(super) leads_to: Option<Page>,
}

impl Item {
    fn runs(label: impl ToString, line: impl ToString) -> Self {
        Self { label: label.to_string(), line: Some(line.to_string()), leads_to: None }
    }

    fn opens(label: impl ToString, page: Page) -> Self {
        Self { label: label.to_string(), line: None, leads_to: Some(page) }
    }

    fn then(self, page: Page) -> Self {
        Self { leads_to: Some(page), ..self }
    }

    /// It looks at the player on the way. The `@` keeps a name from being taken for one of the menu's own buttons.
    fn of_player(name: &str, remark: &str) -> Self {
        Self::runs(format!("@{name}{remark}"), format!("/inspect {}", word(name))).then(Page::Player(name.into()))
    }
}

impl Page {
    pub(super) fn title(&self) -> String {
        let title = match self {
            Self::First => "The realm",
            Self::Modes(Purpose::Propose) => "Set out",
            Self::Modes(Purpose::Queue) => "Queue for",
            Self::Modes(Purpose::Post) => "Ask for players for",
            Self::Tiers(_, mode) => mode.title.as_str(),
            Self::Party => "Party",
            Self::Board => "Parties that want players",
            Self::Duels => "Duels",
            Self::Ladder => "The ladder",
            Self::Nearby(_) => "Players here",
            Self::Friends => "Friends",
            Self::Blocked => "Blocked players",
            Self::Player(name) | Self::Sanctions(name) => name,
            Self::Talk | Self::Phrases(_) => "Talk",
            Self::Reasons(_) => "Why?",
            Self::Emotes => "Emotes",
            Self::Reports | Self::Report(_) => "Open reports",
            Self::Characters | Self::Character(_) => "Characters",
            Self::Account => "Account",
            Self::Confirm(..) => "Are you sure?",
        };
        title.into()
    }

    pub(super) fn text(&self, realm: &HudRealm) -> String {
        let lists = &realm.lists;
        let text = match self {
            Self::First | Self::Party => realm.queued_for.as_ref().map(|title| format!("In the queue for {title}.")),
            Self::Board if lists.board.is_empty() => Some("None does just now.".into()),
            Self::Duels => Some("To challenge someone, choose them under Players here.".into()),
            Self::Ladder => Some(ladder(realm)),
            Self::Nearby(names) if names.is_empty() => Some("Nobody else is.".into()),
            Self::Friends if lists.friends.is_empty() => Some("You have none yet. Add one under Players here.".into()),
            Self::Blocked if lists.blocked.is_empty() => Some("There are none.".into()),
            Self::Reports if lists.reports.is_empty() => Some("There are none.".into()),
            Self::Player(name) => {
                lists.inspected.as_ref().filter(|(of, _)| of.as_str() == name).map(|(_, text)| format!("Plays {text}."))
            }
            Self::Report(id) => lists.reports.iter().find(|report| report.id == *id).map(ToString::to_string),
            Self::Character(slot) => lists.characters.iter().find(|it| it.slot == *slot).map(ToString::to_string),
            Self::Confirm(loss, _) => Some(loss.warning().into()),
            _ => None,
        };
        text.unwrap_or_default()
    }

    pub(super) fn items(&self, realm: &HudRealm) -> Vec<Item> {
        let lists = &realm.lists;
        let completing = |start: &str, endings: &[&str]| {
            endings.iter().map(|ending| Item::runs(ending, format!("{start} {ending}")).then(Self::First)).collect()
        };
        match self {
            Self::First => first(realm),
            Self::Modes(purpose) => lists.modes.iter().map(|mode| of_mode(*purpose, mode)).collect(),
            Self::Tiers(purpose, mode) => {
                (1..=mode.tiers).map(|tier| of_adventure(format!("Tier {tier}"), *purpose, mode, tier)).collect()
            }
            Self::Party => party(realm),
            Self::Duels => duels(realm),
            Self::Ladder => Vec::new(),
            Self::Board => {
                let apply = |leader: &str| format!("/apply {}", word(leader));
                lists.board.iter().map(|it| Item::runs(it, apply(it.leader.as_str())).then(Self::First)).collect()
            }
            Self::Nearby(names) => names.iter().map(|name| Item::of_player(name, "")).collect(),
            Self::Friends => {
                let remark = |is_online| if is_online { " (online)" } else { "" };
                lists.friends.iter().map(|it| Item::of_player(it.name.as_str(), remark(it.is_online))).collect()
            }
            Self::Blocked => lists.blocked.iter().map(|name| Item::of_player(name.as_str(), "")).collect(),
            Self::Player(name) => player(realm, name),
            Self::Talk => offered([
                (true, Item::opens("To everyone here", Self::Phrases("/say".into()))),
                (realm.party.len() > 1, Item::opens("To the party", Self::Phrases("/p".into()))),
                (true, Item::opens("Emotes", Self::Emotes)),
            ]),
            Self::Phrases(start) => completing(start, &PHRASES),
            Self::Reasons(start) => completing(start, &REASONS),
            Self::Emotes => {
                let label = |emote: &str| emote[..1].to_uppercase() + &emote[1..];
                let item = |emote: &str| Item::runs(label(emote), format!("/emote {emote}")).then(Self::First);
                Emote::ALL.iter().map(|emote| item(emote.word())).collect()
            }
            Self::Sanctions(name) => sanctions(&word(name)),
            Self::Reports => {
                let item = |id: ReportId, about| Item::opens(format!("{}. About {about}", id.0), Self::Report(id));
                lists.reports.iter().map(|report| item(report.id, &report.about)).collect()
            }
            Self::Report(id) => {
                let report = lists.reports.iter().filter(|report| report.id == *id);
                let close = Item::runs("Close it", format!("/close {}", id.0)).then(Self::Reports);
                report
                    .map(|it| Item::opens("Mute, kick or ban", Self::Sanctions(it.about.to_string())))
                    .chain([close])
                    .collect()
            }
            Self::Characters => {
                let own = lists.characters.iter().map(|it| Item::opens(it, Self::Character(it.slot)));
                let new = |kind| Item::runs(format!("New: {kind}"), format!("/character new {kind}"));
                own.chain(lists.archetypes.iter().map(new)).collect()
            }
            Self::Character(Slot(slot)) => vec![
                Item::runs("Play", format!("/character pick {slot}")).then(Self::Characters),
                Item::opens("Delete", Self::Confirm(Loss::Character, format!("/character delete {slot}"))),
            ],
            Self::Account => account(realm),
            Self::Confirm(loss, line) => {
                vec![Item::opens("Keep it", Self::First), Item::runs(loss.button(), line).then(loss.next_page())]
            }
        }
    }
}

fn first(realm: &HudRealm) -> Vec<Item> {
    let on_run = realm.party.iter().any(|member| member.is_me && member.on_run);
    let acceptance = realm.invitation.as_ref().map(|(host, subject)| match subject {
        Subject::Party => format!("Join {host}'s party"),
        Subject::Duel(_) => format!("Duel {host}"),
    });
    let is_invited = acceptance.is_some();
    let is_at_a_duel = realm.duel.is_some();
    let is_duelist = realm.duel.as_ref().is_some_and(|duel| duel.watching.is_none());
    let is_in_the_plaza = !on_run && !is_at_a_duel;
    let nearby = realm.nearby.iter().map(|neighbour| neighbour.name.clone()).collect();
    offered([
        (is_invited, Item::runs(acceptance.unwrap_or_default(), "/accept")),
        (is_invited, Item::runs("Decline the invitation", "/decline")),
        (
            !is_in_the_plaza,
            Item::runs(if is_duelist { "Forfeit the duel" } else { "Go back to the plaza" }, "/go plaza"),
        ),
        (realm.has_run && is_in_the_plaza, Item::runs("Join the run", "/yes")),
        (!realm.has_run && !is_at_a_duel, Item::opens("Set out", Page::Modes(Purpose::Propose))),
        (true, Item::opens("Party", Page::Party)),
        (realm.lists.has_duels && is_in_the_plaza, Item::runs("Duels", "/duels").then(Page::Duels)),
        (!on_run, Item::opens("Players here", Page::Nearby(nearby))),
        (true, Item::runs("Friends", "/friends").then(Page::Friends)),
        (true, Item::opens("Talk", Page::Talk)),
        (is_in_the_plaza, Item::runs("Characters", "/characters").then(Page::Characters)),
        (true, Item::opens("Account", Page::Account)),
    ])
}

fn party(realm: &HudRealm) -> Vec<Item> {
    let leads = leads(realm);
    let is_queued = realm.queued_for.is_some();
    let mut items = offered([
        (leads && !is_queued && !realm.has_run, Item::opens("Find players in the queue", Page::Modes(Purpose::Queue))),
        (leads && is_queued, Item::runs("Leave the queue", "/queue off")),
        (true, Item::runs("See the board", "/board").then(Page::Board)),
        (leads && !realm.is_posted, Item::opens("Put the party on the board", Page::Modes(Purpose::Post))),
        (leads && realm.is_posted, Item::runs("Take the party off the board", "/post off")),
        (realm.party.len() > 1, Item::runs("Leave the party", "/part").then(Page::First)),
    ]);
    items.extend(realm.party.iter().filter(|member| !member.is_me).map(|member| Item::of_player(&member.name, "")));
    items
}

fn duels(realm: &HudRealm) -> Vec<Item> {
    let mut items = offered([
        (!realm.waits_for_a_duel, Item::runs("Find an opponent", "/queue duel").then(Page::First)),
        (realm.waits_for_a_duel, Item::runs("Leave the queue", "/queue off")),
        (true, Item::runs("The ladder", "/ladder").then(Page::Ladder)),
    ]);
    let watch = |duel: &Pairing| Item::runs(format!("Watch {duel}"), format!("/spectate {}", word(duel.0[0].as_str())));
    items.extend(realm.lists.duels.iter().map(|duel| watch(duel).then(Page::First)));
    items
}

fn ladder(realm: &HudRealm) -> String {
    let ladder = &realm.lists.ladder;
    let own = ladder.own.as_ref().map_or("You have fought no rated duel.".into(), |own| format!("You: {own}"));
    let rungs = (1..).zip(&ladder.top).map(|(rank, rung)| format!("{rank}. {rung}"));
    Vec::from_iter(rungs.chain([own])).join("\n")
}

fn player(realm: &HudRealm, name: &str) -> Vec<Item> {
    let is_mate = realm.party.iter().any(|member| member.name == name);
    let name_as_word = word(name);
    let command = |label, verb| Item::runs(label, format!("/{verb} {name_as_word}"));
    offered([
        (!is_mate, command("Invite to the party", "invite").then(Page::First)),
        (is_mate && leads(realm), command("Take out of the party", "remove").then(Page::First)),
        (realm.lists.has_duels, command("Challenge to a duel", "duel").then(Page::First)),
        (
            realm.lists.has_duels,
            Item::runs("Challenge, with own gear", format!("/duel {name_as_word} geared")).then(Page::First),
        ),
        (true, Item::opens("Whisper", Page::Phrases(format!("/tell {name_as_word}")))),
        (true, command("Add as a friend", "friend")),
        (true, command("Remove as a friend", "unfriend")),
        (true, command("Block", "block")),
        (true, Item::opens("Report", Page::Reasons(format!("/report {name_as_word}")))),
        (true, command("Unblock", "unblock")),
        (realm.lists.is_moderator, Item::opens("Mute, kick or ban", Page::Sanctions(name.into()))),
    ])
}

fn sanctions(name: &str) -> Vec<Item> {
    let start = |verb, time| format!("/{verb} {name} {time}").trim_end().to_owned();
    let sanctions = SANCTIONS.map(|(label, verb, time)| Item::opens(label, Page::Reasons(start(verb, time))));
    sanctions.into_iter().chain([Item::runs("Pardon", format!("/pardon {name}"))]).collect()
}

fn account(realm: &HudRealm) -> Vec<Item> {
    let me = realm.party.iter().find(|member| member.is_me).map(|me| word(&me.name));
    let deletion = format!("/deleteaccount {}", me.as_deref().unwrap_or_default());
    offered([
        (true, Item::runs("Get a link code for another PC", "/link")),
        (true, Item::opens("Get a new recovery phrase", Page::Confirm(Loss::RecoveryPhrase, "/recovery".into()))),
        (true, Item::runs("Export the account", "/export")),
        (true, Item::runs("Blocked players", "/blocked").then(Page::Blocked)),
        (realm.lists.is_moderator, Item::runs("Open reports", "/reports").then(Page::Reports)),
        (me.is_some(), Item::opens("Delete the account", Page::Confirm(Loss::Account, deletion))),
        (true, Item::runs("Leave the realm", "/leave").then(Page::First)),
    ])
}

fn of_mode(purpose: Purpose, mode: &Mode) -> Item {
    match mode.tiers {
        1 => of_adventure(mode.title.to_string(), purpose, mode, 1),
        _ => Item::opens(&mode.title, Page::Tiers(purpose, mode.clone())),
    }
}

fn of_adventure(label: String, purpose: Purpose, Mode { word, title, tiers }: &Mode, tier: u8) -> Item {
    let line = match purpose {
        Purpose::Propose => format!("/propose {word} {tier}"),
        Purpose::Queue => format!("/queue {word} {tier}"),
        Purpose::Post if *tiers == 1 => format!("/post {title}"),
        Purpose::Post => format!("/post {title}, tier {tier}"),
    };
    Item::runs(label, line).then(Page::First)
}

fn leads(realm: &HudRealm) -> bool {
    realm.party.iter().all(|member| member.is_me || !member.leads)
}

/// A command takes a name without its spaces.
fn word(name: &str) -> String {
    name.replace(' ', "")
}

fn offered<const N: usize>(all: [(bool, Item); N]) -> Vec<Item> {
    all.into_iter().filter_map(|(is_offered, item)| is_offered.then_some(item)).collect()
}
