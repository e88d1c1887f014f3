//! The doctor's checks of the network. They take seconds and contact other machines, so they are apart from the rest.

use coop_client::{DataDir, Network, Relay};
use coop_net::{Checkup, NetworkFault};
use kh2_adapter::Settings;

use crate::report::data_folder;
use crate::{Check, Pc, Subject};

/// Where `network` or `relay` is `None`, the mod's settings decide.
pub fn check_network(pc: &Pc, network: Option<Network>, relay: Option<Relay>) -> Vec<Check> {
    let data = data_folder(pc);
    let (stored_relay, settings, _) = data.and_then(|data| DataDir::peek::<Settings>(&data)?.ok()).unwrap_or_default();
    let Checkup { network, relay, udp, upnp } =
        Checkup::run(network.or(settings.network).unwrap_or_default(), relay.or(stored_relay));
    let in_words = |found: Result<String, NetworkFault>| found.map_err(|fault| fault.to_string());
    let verdicts = [
        (Subject::Network, network.map(in_words)),
        (Subject::Relay, relay.map(in_words)),
        (Subject::Udp, udp.map(Ok)),
        (Subject::Upnp, upnp.map(Ok)),
    ];
    verdicts.into_iter().filter_map(|(name, verdict)| Some(Check::new(name, verdict?))).collect()
}
