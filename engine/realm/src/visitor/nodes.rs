//! Which of a realm's nodes to call.

use coop_party::Contact;

use crate::reasons::Refusal;

pub(super) struct Nodes {
    current: Contact,
    /// The next to try comes first.
    others: Vec<Contact>,
}

impl Nodes {
    /// Those of the realm's code. There is at least one.
    pub(super) fn new(mut known: Vec<Contact>) -> Self {
        Self { current: known.remove(0), others: known }
    }

    pub(super) fn current(&self) -> &Contact {
        &self.current
    }

    pub(super) fn count(&self) -> usize {
        1 + self.others.len()
    }

    /// `turn` differs between players, so that they do not all call the same one when their node goes.
    pub(super) fn follow(&mut self, mut live: Vec<Contact>, turn: usize) {
        const MOST: usize = 16;
        let start = turn % live.len().max(1);
        live.rotate_left(start);
        // One that is not live may be by the time that it is needed.
        self.others.retain(|known| live.iter().all(|other| other.key != known.key));
        live.append(&mut self.others);
        live.retain(|other| other.key != self.current.key);
        live.truncate(MOST);
        self.others = live;
    }

    /// The last link has ended so.
    pub(super) fn choose(&mut self, refusal: &Refusal) {
        let next = match refusal {
            Refusal::Elsewhere(node, _) => node.clone(),
            Refusal::Silent | Refusal::Stopping | Refusal::Full | Refusal::DatabaseAway if !self.others.is_empty() => {
                self.others[0].clone()
            }
            _ => return,
        };
        self.others.push(std::mem::replace(&mut self.current, next));
        self.others.retain(|other| other.key != self.current.key);
    }
}
