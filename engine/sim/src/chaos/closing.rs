//! The calm after the faults: the party finds itself again, its door is tried, and the account is compared.

use std::time::Duration;

use coop_party::{PartySecret, PlayerKey, Status};

use super::lives::{Exit, Refusal};
use super::{ChaosGame, Evening, Invite, TICK};
use crate::account::{Decision, Verdict};
use crate::{Conditions, Failure, PlayerId, Setup, Violation, checks};

/// Each step of the calm is over within this long.
const LIMIT: Duration = Duration::from_secs(30);
/// What holds for this long has not merely been passed through.
const CONFIRMATION: Duration = Duration::from_millis(500);
const FOR_GOOD: Duration = Duration::from_secs(24 * 60 * 60);

/// A refusal, or none for a caller who has passed the door.
type Answer = Option<Refusal>;

impl<G: ChaosGame> Evening<'_, G> {
    pub(super) fn close(&mut self) -> Result<(), Failure> {
        self.sim.mend_links();
        self.sim.narrate(|| "The faults are over".into());
        self.wait(Self::check_reunion)?;
        // Whoever is still outside stays away for now, so that no other copy arrives while the door is tried.
        let outsiders = self.outsiders();
        for &who in &outsiders {
            self.stop(who, Exit::Quit, FOR_GOOD)?;
        }
        self.try_the_door()?;
        if !outsiders.is_empty() {
            self.let_everyone_in()?;
            self.try_the_door()?;
        }
        self.sim.call_truce();
        self.wait(Self::check_books)?;
        self.sim.expect_no_desync()
    }

    /// Lets time pass until `check` holds, and fails with what it finds if that takes too long.
    fn wait(&mut self, check: impl Fn(&mut Self) -> Result<(), Violation>) -> Result<(), Failure> {
        let deadline = self.sim.now() + LIMIT;
        let mut since = self.sim.now();
        while self.sim.now() - since < CONFIRMATION {
            self.pass(TICK)?;
            match check(self) {
                Err(violation) if self.sim.now() >= deadline => return Err(self.sim.failure(violation)),
                Err(_) => since = self.sim.now(),
                Ok(()) => {}
            }
        }
        Ok(())
    }

    /// Those who are not with the founder.
    fn outsiders(&self) -> Vec<usize> {
        (0..self.people.len()).filter(|&who| !self.account.are_together([self.people[who].key].into_iter())).collect()
    }

    /// With no help from anyone, every member is with the founder, and nobody who is banned plays on in the party.
    fn check_reunion(&mut self) -> Result<(), Violation> {
        let hub = self.account.founders_hub().ok_or(Violation::FounderInNoParty)?;
        if self.account.awaits_any_answer() {
            return Err(Violation::RequestUnanswered);
        }
        // A hub that a banned player runs meets the party only if it looks for someone who is in that.
        let is_sought = self.people.iter().any(|person| self.account.is_member(person.key));
        for person in &self.people {
            let name = self.sim.name_of(person.process);
            let is_in = self.account.are_together([person.key].into_iter());
            if !is_in && self.account.is_member(person.key) {
                return Err(Violation::NotInOneParty(name, "the founder"));
            }
            let plays_on = is_in || (is_sought && self.sim.touch(person.process).is_some());
            if plays_on && self.account.verdict(hub, Decision::Ban(person.key)) == Verdict::Yes {
                return Err(Violation::BannedPlaysOn(name));
            }
        }
        if self.account.have_copies_met() { Ok(()) } else { Err(Violation::LinksUnsteady) }
    }

    /// The founder, who leads, with the hub and the code that they are shown.
    fn founder(&mut self) -> Result<(PlayerId, Invite), Failure> {
        let founder = self.people[0].process;
        let invite = self.invite_from(founder).filter(|_| self.hub_led_by(founder).is_some());
        match invite {
            Some(invite) => Ok((founder, invite)),
            None => {
                self.wait(Self::check_reunion)?;
                self.founder()
            }
        }
    }

    /// Strangers call with the code that the founder is shown, and once the party is unlocked with every code.
    fn try_the_door(&mut self) -> Result<(), Failure> {
        if !self.account.has_decisions() {
            return Ok(());
        }
        self.wait(Self::check_reunion)?;
        let (founder, Invite { code, through: hub }) = self.founder()?;
        let locked = self.account.verdict(hub, Decision::Lock);
        match (self.knock(hub, &[code])?[0], locked) {
            (Some(Refusal::Locked), Verdict::No) => {
                return Err(self.sim.failure("the party is locked and should not be"));
            }
            (Some(Refusal::Locked), _) => {
                self.unlock(founder);
                self.wait(Self::check_reunion)?;
            }
            (Some(_), _) => return Err(self.sim.failure("the code that the founder is shown does not work")),
            (None, Verdict::Yes) => return Err(self.sim.failure("a stranger got in, though the party was locked")),
            (None, _) => {}
        }
        let (codes, verdicts): (Vec<_>, Vec<_>) = self.account.codes(hub).into_iter().unzip();
        for (number, (answer, works)) in self.knock(hub, &codes)?.into_iter().zip(verdicts).enumerate() {
            match (answer, works) {
                (None, Verdict::No) => return Err(self.sim.failure(format!("code {number} was replaced, and works"))),
                (None, _) | (Some(Refusal::Code), Verdict::No | Verdict::Unknown) => {}
                (Some(refusal), _) => return Err(self.sim.failure(format!("code {number} is refused: {refusal:?}"))),
            }
        }
        Ok(())
    }

    /// One stranger for each code calls at `hub`, and goes away again.
    fn knock(&mut self, hub: PlayerKey, codes: &[PartySecret]) -> Result<Vec<Answer>, Failure> {
        let mut strangers = Vec::new();
        for &code in codes {
            self.last_stranger += 1;
            let setup = Setup { name: "Stranger", ..Setup::new(self.last_stranger, Conditions::default()) };
            let game = (self.chaos.new_game)(self.rng.u64(..));
            strangers.push(self.sim.launch(setup, game, Default::default(), Invite { code, through: hub }.entry()));
        }
        self.tally.knocks += codes.len() as u64;
        let answers = strangers.iter().map(|&id| self.answer_to(id)).collect();
        for id in strangers {
            self.sim.quit(id, false);
        }
        // Their seats are free again when the hub has heard that.
        self.pass(CONFIRMATION)?;
        answers
    }

    fn answer_to(&mut self, caller: PlayerId) -> Result<Answer, Failure> {
        let deadline = self.sim.now() + LIMIT;
        while self.sim.now() < deadline {
            match self.sim.member(caller).status() {
                Status::Joining => self.tick()?,
                Status::Seated => return Ok(None),
                Status::Ended(reason) => {
                    return match Refusal::read(reason) {
                        Some(Refusal::Full) => Ok(None),
                        Some(refusal) => Ok(Some(refusal)),
                        None => Err(self.sim.failure(format!("a caller at the door was told: {reason}"))),
                    };
                }
            }
        }
        Err(self.sim.failure("a caller at the door got no answer"))
    }

    /// Each outsider calls with the present code, and the founder lifts what keeps them out. Their copies may bring
    /// decisions that put others out, who then call in their turn.
    fn let_everyone_in(&mut self) -> Result<(), Failure> {
        for _ in 0..self.people.len() * 6 {
            let Some(&who) = self.outsiders().first() else {
                return Ok(());
            };
            self.call_back(who)?;
            self.wait(Self::check_reunion)?;
        }
        Err(self.sim.failure("the party never has everyone in it"))
    }

    fn call_back(&mut self, who: usize) -> Result<(), Failure> {
        self.stop(who, Exit::Quit, FOR_GOOD)?;
        let (founder, invite) = self.founder()?;
        let player = self.people[who].key;
        let banned = self.account.verdict(invite.through, Decision::Ban(player));
        let locked = self.account.verdict(invite.through, Decision::Lock);
        let away = self.people[who].away.take().expect("their process has just ended");
        self.people[who].invite = invite;
        self.launch(who, away.folder, invite.entry());
        self.tally.knocks += 1;

        let id = self.people[who].process;
        let name = self.sim.name_of(id);
        let Some(refusal) = self.answer_to(id)? else {
            return match banned {
                Verdict::Yes => Err(self.sim.failure(format!("{name} is banned, and got in"))),
                _ => Ok(()),
            };
        };
        self.stop(who, Exit::Quit, FOR_GOOD)?;
        match refusal {
            Refusal::Banned if banned != Verdict::No => self.unban(founder, player),
            Refusal::Locked if locked != Verdict::No => self.unlock(founder),
            _ => return Err(self.sim.failure(format!("{name} should get in, and is refused: {refusal:?}"))),
        }
        Ok(())
    }

    fn check_books(&mut self) -> Result<(), Violation> {
        if let Some(&who) = self.outsiders().first() {
            return Err(Violation::NotInOneParty(self.sim.name_of(self.people[who].process), "the founder"));
        }
        self.check_reunion()?;
        checks::same_enemies_everywhere(&self.sim.players)?;
        for person in &self.people {
            let fees = person.first_balance - self.sim.game(person.process).balance();
            self.account.audit(&self.sim, person.process, fees)?;
        }
        (self.chaos.audit)(&self.sim)
    }
}
