//! Moving between the pages of a realm's menu.

use super::HudRealm;
use super::pages::{Item, Page};

/// On one screen.
const ITEMS_SHOWN: usize = 8;
const MORE: &str = "More";
const BACK: &str = "Back";

/// All that a player can do in a realm, as lists of buttons, so that a gamepad is enough. A game only draws it.
#[derive(Default)]
pub struct RealmMenu {
    /// Those that lead from the first page to the open one.
    path: Vec<Page>,
    /// Of the open page's items.
    skipped: usize,
}

/// What the menu shows now.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RealmPage {
    /// Its heading.
    pub title: String,
    /// It may be empty.
    pub text: String,
    /// The buttons' labels.
    pub items: Vec<String>,
    /// It is the first page, which has no way back.
    pub is_first: bool,
}

impl RealmMenu {
    /// Goes to the first page.
    pub fn reset(&mut self) {
        *self = Self::default();
    }

    /// Goes one page back. False on the first.
    pub fn back(&mut self) -> bool {
        self.skipped = 0;
        self.path.pop().is_some()
    }

    /// The page that is open.
    pub fn page(&self, realm: &HudRealm) -> RealmPage {
        let page = self.path.last().unwrap_or(&Page::First);
        let items = page.items(realm);
        let is_first = self.path.is_empty();
        let mut labels = Vec::from_iter(self.shown(&items).iter().map(|item| item.label.clone()));
        labels.extend((!is_first && items.len() > ITEMS_SHOWN).then(|| MORE.into()));
        labels.extend((!is_first).then(|| BACK.into()));
        RealmPage { title: page.title(), text: page.text(realm), items: labels, is_first }
    }

    /// Presses the button with this label. Returns a line for [`Session::command`](crate::Session::command), if it has one.
    pub fn choose(&mut self, realm: &HudRealm, label: &str) -> Option<String> {
        let items = self.path.last().unwrap_or(&Page::First).items(realm);
        let Some(Item { line, leads_to, .. }) = self.shown(&items).iter().find(|item| item.label == label).cloned()
        else {
            match label {
                MORE => self.skipped = Some(self.skipped + ITEMS_SHOWN).filter(|&next| next < items.len()).unwrap_or(0),
                BACK => drop(self.back()),
                _ => {}
            }
            return None;
        };
        match leads_to {
            Some(Page::First) => self.reset(),
            Some(page) => {
                self.skipped = 0;
                // A page that the player has come through is gone back to.
                self.path.truncate(self.path.iter().position(|open| *open == page).unwrap_or(self.path.len()));
                self.path.push(page);
            }
            None => {}
        }
        line
    }

    fn shown<'a>(&self, items: &'a [Item]) -> &'a [Item] {
        if self.path.is_empty() {
            return items;
        }
        let rest = items.get(self.skipped..).unwrap_or(items);
        &rest[..rest.len().min(ITEMS_SHOWN)]
    }
}

#[cfg(test)]
mod tests {
    use coop_realm::{
        BoardEntry, CharacterEntry, ChatLine, FriendEntry, Lists, Mode, Name, ReportEntry, ReportId, Slot,
        parse_command,
    };

    use super::*;
    use crate::HudNeighbour;

    fn busy_realm() -> HudRealm {
        let name = Name::shortened("Big Ash");
        let text = ChatLine::shortened("some words");
        let lists = Lists {
            blocked: Vec::new(),
            is_moderator: true,
            archetypes: vec![Name::shortened("Wren")],
            modes: vec![Mode { word: Name::shortened("rift"), title: ChatLine::shortened("The rift"), tiers: 20 }],
            characters: vec![CharacterEntry { slot: Slot(2), description: text.clone(), is_in_play: false }],
            friends: vec![FriendEntry { name: name.clone(), is_mutual: true, is_online: true }],
            board: vec![BoardEntry { leader: name.clone(), players: 1, text: text.clone() }],
            reports: vec![ReportEntry {
                id: ReportId(7),
                by: name.clone(),
                about: name,
                reason: text,
                lines: Vec::new(),
            }],
            inspected: None,
            has_duels: true,
            duels: vec![coop_realm::Pairing(["Big Ash", "Birch"].map(Name::shortened))],
            ladder: Default::default(),
        };
        let neighbour = |name: &str| HudNeighbour { seat: None, name: name.into(), emote: None };
        HudRealm { nearby: ["Back", "Big Ash"].map(neighbour).into(), lists: lists.into(), ..HudRealm::default() }
    }

    fn press(realm: &HudRealm, labels: &[&str]) -> Option<String> {
        let mut menu = RealmMenu::default();
        let mut line = None;
        for label in labels {
            assert!(menu.page(realm).items.iter().any(|item| item == label), "{label} in {:?}", menu.page(realm));
            line = menu.choose(realm, label);
        }
        line
    }

    #[test]
    fn buttons_alone_reach_a_tier_a_player_and_a_character() {
        let realm = busy_realm();
        assert_eq!(press(&realm, &["Set out", "The rift", "More", "Tier 9"]).unwrap(), "/propose rift 9");
        assert_eq!(
            press(&realm, &["Players here", "@Big Ash", "Report", "Cheating"]).unwrap(),
            "/report BigAsh Cheating"
        );
        assert_eq!(
            press(&realm, &["Characters", "2. some words", "Delete", "Delete for good"]).unwrap(),
            "/character delete 2"
        );
        assert_eq!(press(&realm, &["Duels", "Watch Big Ash against Birch"]).unwrap(), "/spectate BigAsh");
        assert_eq!(press(&realm, &["Players here", "@Back", "Back", "Back", "Friends"]).unwrap(), "/friends");
    }

    #[test]
    fn the_menu_stays_open_for_a_new_recovery_phrase() {
        let realm = busy_realm();
        let mut menu = RealmMenu::default();
        for label in ["Account", "Get a new recovery phrase"] {
            assert_eq!(menu.choose(&realm, label), None);
        }
        assert_eq!(menu.choose(&realm, "Make a new one").unwrap(), "/recovery");
        assert_eq!(menu.page(&realm).title, "Account");
    }

    #[test]
    fn every_button_gives_a_line_that_the_console_takes() {
        let realm = busy_realm();
        let mut pages = vec![Page::First];
        let mut lines = 0;
        let mut next = 0;
        while let Some(page) = pages.get(next).cloned() {
            next += 1;
            for Item { line, leads_to, .. } in page.items(&realm) {
                if let Some(line) = line.filter(|line| line != "/leave") {
                    let (word, rest) = line[1..].split_once(' ').unwrap_or((&line[1..], ""));
                    assert!(matches!(parse_command(word, rest), Some(Ok(_))), "{line}");
                    lines += 1;
                }
                pages.extend(leads_to.filter(|page| !pages.contains(page)));
            }
        }
        assert!(lines > 80, "{lines}");
    }
}
