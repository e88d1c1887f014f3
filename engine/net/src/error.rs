//! What can go wrong on the network. Each error prints as its cause and its remedy.

use coop_party::Ending;
use iroh::RelayUrl;

use crate::InviteError;

const REMEDY: &str = "Check that they are hosting now and that you have their current code.";
const NO_DIRECT_ANSWER: &str = "The host did not answer at any address in the code.";

/// Why this process cannot listen or call at all.
#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("Could not open a network socket ({0}). Check that a firewall does not block kh2coop.")]
    Socket(Box<dyn std::error::Error + Send + Sync>),
    #[error("Could not start the network thread ({0}).")]
    Thread(#[from] std::io::Error),
    #[error("The network thread stopped. Restart the game.")]
    ThreadStopped,
}

/// Why a call to another process has no link, or none any more.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CallError {
    #[error("That is your own code. A second player on this PC needs a data folder of their own: use --data-dir.")]
    OwnCode,
    #[error(transparent)]
    Invite(InviteError),
    #[error("This code has no address that your --network mode may use. Try --network internet.")]
    NoUsableAddress,
    #[error("The host could not be reached ({0:#}). Check that they are hosting now, and try again.")]
    Failed(Box<iroh::endpoint::ConnectError>),
    #[error("The host did not answer: somebody else is now at the address in the code. {REMEDY}")]
    SomebodyElse,
    #[error("The connection to the host was lost. Try again.")]
    Lost,

    // Nobody took the call. These say which step failed.
    #[error("This PC is on no network. Connect its cable or Wi-Fi, and try again.")]
    NoNetwork,
    #[error("{NO_DIRECT_ANSWER} {REMEDY}")]
    SilentOnThisMachine,
    #[error(
        "{NO_DIRECT_ANSWER} {REMEDY} From another network, both of you need --network internet, or the same --relay."
    )]
    SilentOnLan,
    #[error("{NO_DIRECT_ANSWER} {REMEDY} The code has no relay: from another network, they need --network internet.")]
    SilentWithoutRelay,
    #[error("The relay {0} works, but the host is not there, and did not answer directly. {REMEDY}")]
    SilentAtRelay(RelayUrl),
    #[error("{0} The host did not answer directly either.")]
    Relay(RelayError),
}

/// Why this PC cannot sign in to a relay.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RelayError {
    #[error(
        "The relay {0} showed the wrong certificate. Get its current URL, with the part after #, or a new code; \
         and check this PC's date, and that this network has no sign-in page."
    )]
    WrongCertificate(RelayUrl),
    #[error("The name of the relay {0} could not be looked up. Check its spelling, and that this PC is online.")]
    UnknownName(RelayUrl),
    #[error(
        "The relay {0} could not be reached. Check that this PC is online, that the relay runs, and that no \
         firewall blocks TCP port {port}.",
        port = .0.port_or_known_default().unwrap_or_default()
    )]
    Unreachable(RelayUrl),
    #[error("What answers at {0} is no relay, or has turned this PC away. Check the URL.")]
    TurnedAway(RelayUrl),
}

impl From<CallError> for Ending {
    fn from(error: CallError) -> Self {
        Self::Unreachable(error.to_string())
    }
}

impl From<OpenError> for Ending {
    fn from(error: OpenError) -> Self {
        Self::Unreachable(error.to_string())
    }
}
