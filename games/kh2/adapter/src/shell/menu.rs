//! The co-op menu, which the game's own pad drives. The overlay only draws it.

use coop_client::{Hud, Phase, Standing};
use kh2_files::ENCOUNTERS;

use crate::game::layout::pad::{CIRCLE, CROSS, DOWN, L3, R3, UP};

const CHORD: u16 = L3 | R3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Page {
    #[default]
    Party,
    Encounters,
    Manifest,
    Capabilities,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MenuView {
    pub page: Page,
    pub items: Vec<&'static str>,
    pub cursor: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Choice {
    /// A console command.
    Line(&'static str),
    Propose(u8),
    PasteAndJoin,
    CopyCode,
    Show(Page),
    Close,
}

#[derive(Default)]
pub(super) struct Menu {
    page: Option<Page>,
    /// The label under the cursor. Items come and go around it; when it goes itself, the cursor is on the first.
    selected: &'static str,
}

impl Menu {
    pub(super) fn toggle(&mut self) {
        (self.page, self.selected) = (self.page.xor(Some(Page::Party)), "");
    }

    pub(super) fn view(&self, hud: &Hud) -> Option<MenuView> {
        let (page, items) = (self.page?, self.items(hud));
        let cursor = items.iter().position(|&(label, _)| label == self.selected).unwrap_or(0);
        Some(MenuView { page, items: items.into_iter().map(|(label, _)| label).collect(), cursor })
    }

    /// `pressed` went down since the last call, and `held` are down now.
    pub(super) fn press(&mut self, hud: &Hud, pressed: u16, held: u16) -> Option<Choice> {
        if (pressed & CHORD != 0 && held & CHORD == CHORD) || (pressed & CIRCLE != 0 && self.page.is_some()) {
            self.toggle();
        }
        let view = self.view(hud)?;
        let step = usize::from(pressed & DOWN != 0) + usize::from(pressed & UP != 0) * (view.items.len() - 1);
        let label = view.items[(view.cursor + step) % view.items.len()];
        if step > 0 {
            self.selected = label;
        }
        if pressed & CROSS == 0 { None } else { self.choose(hud, label) }
    }

    /// Carries out what only concerns the menu, and returns the rest.
    pub(super) fn choose(&mut self, hud: &Hud, label: &str) -> Option<Choice> {
        let (_, choice) = self.items(hud).into_iter().find(|&(it, _)| it == label)?;
        match choice {
            Choice::Show(page) => (self.page, self.selected) = (Some(page), ""),
            Choice::CopyCode | Choice::PasteAndJoin | Choice::Line("/host") => self.selected = "",
            Choice::Close | Choice::Line(_) | Choice::Propose(_) => self.page = None,
        }
        Some(choice).filter(|choice| !matches!(choice, Choice::Show(_) | Choice::Close))
    }

    fn items(&self, hud: &Hud) -> Vec<(&'static str, Choice)> {
        use Choice::*;
        let back = ("Back", Show(Page::Party));
        match self.page {
            Some(Page::Encounters) => {
                return ENCOUNTERS.map(|it| (it.title, Propose(it.tier))).into_iter().chain([back]).collect();
            }
            Some(Page::Manifest | Page::Capabilities) => return vec![back],
            Some(Page::Party) | None => {}
        }
        let (solo, hosting) = (hud.standing == Standing::Solo, matches!(hud.standing, Standing::Hosting { .. }));
        let seated = hosting || hud.standing == Standing::Guest;
        let asked = hud.proposal.as_ref().is_some_and(|proposal| proposal.unanswered);
        let at_the_fight = hud.members.iter().any(|member| member.is_me && member.on_run);
        let all = [
            (asked, "Go along", Line("/yes")),
            (asked, "Stay behind", Line("/no")),
            (solo, "Host a party", Line("/host")),
            (solo, "Paste a code and join", PasteAndJoin),
            (seated && hud.proposal.is_none() && hud.phase != Phase::Run, "Propose a fight", Show(Page::Encounters)),
            (seated && hud.phase == Phase::Run && !at_the_fight, "Join the fight", Line("/yes")),
            (hosting, "Copy the code", CopyCode),
            (seated, "Manifest", Show(Page::Manifest)),
            (true, "Capabilities", Show(Page::Capabilities)),
            (!solo, "Leave the party", Line("/leave")),
            (true, "Close", Close),
        ];
        all.into_iter().filter(|&(offered, ..)| offered).map(|(_, label, choice)| (label, choice)).collect()
    }
}
