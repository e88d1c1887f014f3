//! The invite code that a player gives to friends. The network thread makes it, as it must learn its addresses first.

use std::sync::mpsc::{Receiver, TryRecvError};

use coop_net::{Invite, Node, OpenError};
use coop_party::PartySecret;

#[derive(Default)]
pub(super) enum OwnCode {
    #[default]
    None,
    Asked(PartySecret, Receiver<Result<Invite, OpenError>>),
    Made(PartySecret, String),
    Failed(PartySecret),
}

impl OwnCode {
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Made(_, code) => Some(code),
            _ => None,
        }
    }

    /// Asks for a code with `secret` in it, unless it has asked before. The answer is returned once.
    pub(super) fn poll(&mut self, secret: PartySecret, node: &Node) -> Option<Result<String, OpenError>> {
        let answer = match self {
            Self::Asked(of, answer) if *of == secret => answer.try_recv(),
            Self::Made(of, _) | Self::Failed(of) if *of == secret => return None,
            _ => {
                *self = Self::Asked(secret, node.invite(secret));
                return None;
            }
        };
        let code = match answer {
            Ok(invite) => invite.map(|invite| invite.to_string()),
            Err(TryRecvError::Empty) => return None,
            Err(TryRecvError::Disconnected) => Err(OpenError::ThreadStopped),
        };
        *self = match &code {
            Ok(code) => Self::Made(secret, code.clone()),
            Err(_) => Self::Failed(secret),
        };
        Some(code)
    }
}
