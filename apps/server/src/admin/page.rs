//! The status page. It has no script, and every word in it is escaped.

use coop_party::PartyStatus;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::status::{PartiesStatus, RealmStatus, Status, TickTimes};

const STYLE: &str = "
body { font: 16px system-ui, sans-serif; margin: 2rem auto; max-width: 60rem; padding: 0 1rem; background: #1c142b; color: #fbf3e2 }
h1 { color: #ffcf56; font-weight: 400; margin-bottom: 0 }
h2 { font-size: 1.15rem; margin: 0; overflow-wrap: anywhere }
section { background: #2a2040; border-radius: 10px; padding: 1rem 1.25rem; margin: 1rem 0 }
table { width: 100%; table-layout: fixed; border-collapse: collapse }
th, td { text-align: left; padding: .35rem .5rem .35rem 0; border-top: 1px solid #3f3460; overflow-wrap: anywhere }
th:last-child, td:last-child { text-align: right }
p, th, code { color: #b9aecb; font-weight: 400 }
p { margin: .4rem 0 .7rem }
";

pub(super) fn render(status: &Status) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="refresh" content="3";
            title { "kh2coop-server" }
            style { (PreEscaped(STYLE)) }
            h1 { "kh2coop-server" }
            @match status {
                Status::Parties(status) => (parties(status)),
                Status::Realm(status) => (realm(status)),
            }
        }
    };
    page.into_string()
}

fn parties(PartiesStatus { parties, banned, tick_ms }: &PartiesStatus) -> Markup {
    let (playing, empty): (Vec<_>, Vec<_>) = parties.iter().partition(|party| !party.players.is_empty());
    let players = playing.iter().flat_map(|party| &party.players).filter(|player| player.connected).count();
    html! {
        p { "Players: " (players) " · Parties playing: " (playing.len()) " · Empty: " (empty.len()) " · Banned keys: " (banned.len()) }
        (ticks(tick_ms))
        @for party in playing { (card(party)) }
        @if players == 0 { section { p { "Nobody is playing." } } }
    }
}

fn realm(status: &RealmStatus) -> Markup {
    html! {
        p {
            "Players: " (status.players()) " · Plazas: " (status.node.plazas.len()) " · Adventures: " (status.node.adventures.len())
            " · Duels: " (status.node.duels.len()) " · Other nodes: " (status.node.other_nodes.len())
            " · Open reports: " (status.open_reports) " · Waiting to be stored: " (status.node.unstored)
        }
        (ticks(&status.tick_ms))
        @for zone in status.zones() {
            section {
                h2 { (zone.title) " " code { (zone.players.len()) } }
                p { @for (index, name) in zone.players.iter().enumerate() { @if index > 0 { " · " } bdi { (name) } } }
            }
        }
        @if status.players() == 0 { section { p { "Nobody is playing." } } }
    }
}

fn ticks(TickTimes { median, p99, longest }: &TickTimes) -> Markup {
    html! { p { (format!("A tick takes {median:.2} ms, {p99:.2} at p99, and {longest:.2} at the longest.")) } }
}

fn card(party: &PartyStatus) -> Markup {
    html! {
        section {
            h2 { code { (party.id) } " " (party.game.as_deref().unwrap_or_default()) }
            p {
                (format!("{:?}", party.phase)) @if party.locked { ", locked" }
                " · Spectators: " (party.spectators.len()) " · Rewards owed: " (party.rewards_owed)
                " · In: " (size(party.bytes_in)) " · Out: " (size(party.bytes_out))
            }
            table {
                tr { th { "Player" } th { "Key" } th { "Ping" } }
                @for player in &party.players {
                    tr {
                        td { bdi { (player.name) } @if player.leads { code { " leader" } } }
                        td { code { (player.key.to_string()[..16]) } }
                        td { @if player.connected { (player.ping_ms) " ms" } @else { "seat held" } }
                    }
                }
            }
        }
    }
}

fn size(bytes: u64) -> String {
    if bytes < 1_000_000 { format!("{:.1} kB", bytes as f64 / 1e3) } else { format!("{:.1} MB", bytes as f64 / 1e6) }
}
