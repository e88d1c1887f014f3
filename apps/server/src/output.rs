//! What the server prints: answers on stdout, and its log on stderr.

use std::net::SocketAddr;

use coop_net::Relay;
use serde_json::json;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

pub(crate) fn announce_page(json: bool, address: SocketAddr, command: &str) {
    let page = format!("http://{address}/");
    let text = format!("The status page is at {page} and needs a token: run {command}");
    tell(json, json!({ "event": "admin", "url": page }), text);
}

pub(crate) fn announce_relay(json: bool, relay: Option<Relay>) {
    if let Some(url) = relay {
        tell(json, json!({ "event": "relay", "url": url.to_string() }), format!("The relay, for --relay: {url}"));
    }
}

/// Prints `event` for scripts, or `text` for people.
pub(crate) fn tell(json: bool, event: serde_json::Value, text: String) {
    coop_process::stdout().line(if json { event.to_string() } else { text });
}

pub(crate) fn tell_message(json: bool, message: String) {
    tell(json, json!({ "message": message }), message);
}

/// One JSON object a line, on stderr. Libraries warn of much that is routine.
pub(crate) fn start_logging() {
    let ours = Targets::new().with_target("kh2coop_server", Level::INFO).with_target("coop", Level::INFO);
    // It logs an error for each failed handshake, with which any stranger could fill the log.
    let ours = ours.with_target("iroh_relay::server::http_server", tracing::level_filters::LevelFilter::OFF);
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_writer(coop_process::stderr);
    tracing_subscriber::registry().with(lines).with(ours.with_default(Level::ERROR)).init();
}
