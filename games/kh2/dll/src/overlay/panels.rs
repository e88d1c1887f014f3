//! The parts of the overlay that keep no state.

use coop_client::{Health, Hud, HudMember, Outcome, Scaling};
use hudhook::imgui::{Condition, ProgressBar, StyleColor, Ui, WindowFlags};
use kh2_adapter::{Capabilities, Capability, OverlaySettings, TestResults, TestView, Verdict};

pub(super) type Colour = [f32; 4];

pub(super) const GOLD: Colour = [1.0, 0.81, 0.34, 1.0];
const GREEN: Colour = [0.36, 0.8, 0.42, 1.0];
const BLUE: Colour = [0.3, 0.6, 1.0, 1.0];
const RED: Colour = [1.0, 0.42, 0.42, 1.0];
pub(super) const DIM: Colour = [0.72, 0.7, 0.8, 1.0];

const FEED_WIDTH: f32 = 34.0;

/// A window `width` font sizes wide, held to `corner` of the picture, from (0, 0) to (1, 1). All its text wraps.
/// Returns its lower edge.
pub(super) fn panel(
    ui: &Ui,
    settings: &OverlaySettings,
    name: &str,
    corner: [f32; 2],
    width: f32,
    takes_input: bool,
    contents: impl FnOnce(),
) -> f32 {
    let picture = ui.io().display_size;
    let margin = picture[1] * settings.margin.factor();
    let corner = if settings.mirrored { [1.0 - corner[0], corner[1]] } else { corner };
    let position = [0, 1].map(|axis| margin + (picture[axis] - 2.0 * margin) * corner[axis]);
    let fixed =
        WindowFlags::NO_DECORATION | WindowFlags::NO_MOVE | WindowFlags::NO_NAV | WindowFlags::NO_FOCUS_ON_APPEARING;
    ui.window(name)
        .flags(if takes_input { fixed } else { fixed | WindowFlags::NO_INPUTS })
        .position(position, Condition::Always)
        .position_pivot(corner)
        .size([width * ui.current_font_size(), 0.0], Condition::Always)
        .build(|| {
            let _wrap = ui.push_text_wrap_pos();
            contents();
            ui.window_pos()[1] + ui.window_size()[1]
        })
        .unwrap_or_default()
}

/// The newest of `lines` that fit between `top` and the picture's foot. The last is shown in any case.
pub(super) fn feed(ui: &Ui, settings: &OverlaySettings, lines: &[String], top: f32) {
    let style = ui.clone_style();
    let foot = ui.io().display_size[1] * (1.0 - settings.margin.factor());
    let width = FEED_WIDTH * ui.current_font_size() - 2.0 * style.window_padding[0];
    let mut room = foot - top - 2.0 * style.window_padding[1];
    let fitting = lines.iter().rev().take_while(|line| {
        room -= ui.calc_text_size_with_opts(line, false, width)[1] + style.item_spacing[1];
        room >= 0.0
    });
    let first = lines.len().saturating_sub(fitting.count().max(1));
    panel(ui, settings, "feed", [0.0, 1.0], FEED_WIDTH, false, || {
        for line in &lines[first..] {
            ui.text(line);
        }
    });
}

/// A long label takes more lines. True if it has been clicked.
pub(super) fn menu_item(ui: &Ui, label: &str, is_selected: bool) -> bool {
    let [_, height] = ui.calc_text_size_with_opts(label, false, ui.content_region_avail()[0]);
    let corner = ui.cursor_pos();
    let is_clicked = ui.selectable_config("##item").selected(is_selected).size([0.0, height]).build();
    ui.set_cursor_pos(corner);
    ui.text_wrapped(label);
    is_clicked
}

pub(super) fn roster_entry(ui: &Ui, member: &HudMember) {
    let name_colour = ui.push_style_color(StyleColor::Text, if member.is_me { GOLD } else { [1.0; 4] });
    ui.text_wrapped(&member.name);
    name_colour.pop();
    if let Some((colour, status)) = status_of(member) {
        if ui.calc_text_size(format!("{}  {status}", member.name))[0] < ui.content_region_avail()[0] {
            ui.same_line();
        }
        ui.text_colored(colour, status);
    }
    if member.connected {
        let _colour = ui.push_style_color(StyleColor::Text, DIM);
        if let Some(link) = &member.link {
            ui.text_wrapped(link.to_string());
        }
        ui.text_wrapped(&member.zone);
    }
    let Health { now, max } = member.avatar.hp;
    bar(ui, member.avatar.hp.share(), GREEN, 1.0, &format!("HP {now}/{max}"));
    bar(ui, member.avatar.mp.share(), BLUE, 0.35, "");
    bar(ui, member.avatar.meter.share(), GOLD, 0.35, "");
    ui.spacing();
}

/// What stands beside a member's name. A link has a line of its own, with the round trip.
fn status_of(member: &HudMember) -> Option<(Colour, String)> {
    if !member.connected {
        Some((RED, "away".into()))
    } else if member.down {
        Some((RED, "down".into()))
    } else if member.link.is_some() {
        member.leads.then(|| (DIM, "leader".into()))
    } else {
        let role = if member.leads { "leader, " } else { "" };
        Some((DIM, format!("{role}{} ms", member.ping.as_millis())))
    }
}

pub(super) fn prompts(ui: &Ui, hud: &Hud, settings: &OverlaySettings, menu_is_open: bool) {
    if hud.reconnecting {
        ui.text_colored(GOLD, "Reconnecting to the party...");
    }
    if let Some(proposal) = &hud.proposal {
        ui.text_wrapped(format!("{} proposes {} ({} s).", proposal.by, proposal.title, proposal.time_left.as_secs()));
        for member in hud.members.iter().filter(|member| member.connected) {
            let (colour, answer) = member
                .answer
                .map_or((DIM, "has not answered"), |yes| if yes { (GREEN, "goes") } else { (RED, "stays") });
            ui.text_colored(colour, format!("{} {answer}", member.name));
        }
        ui.text_colored(DIM, format!("Enemies: {}", enemy_rules(proposal.scaling)));
        if proposal.unanswered && !menu_is_open {
            ui.text_colored(GOLD, format!("Press both sticks, or {}, to answer.", settings.menu_key));
        }
    }
    if let Some(name) = &hud.paused_by {
        ui.text_colored(GOLD, format!("Paused: waiting for {name}."));
    }
    if let Some(scene) = &hud.scene {
        if !scene.watching {
            ui.text_colored(GOLD, format!("Waiting for {}'s scene.", scene.by));
        }
        let how = if scene.asked { "" } else { " Ask in the menu." };
        ui.text_colored(DIM, format!("{} of {} to skip.{how}", scene.skips, scene.majority));
    } else if hud.at_trigger {
        ui.text_wrapped("Only the host can move the story on from here. Call them in the menu.");
    }
    if let Some(revive) = &hud.revive {
        ui.text_colored(GOLD, format!("Hold Triangle to revive {}", revive.name));
        bar(ui, revive.progress, GREEN, 0.6, "");
    }
    match hud.outcome {
        Some(Outcome::Cleared) => ui.text_colored(GOLD, "Cleared!"),
        Some(Outcome::Wiped) => ui.text_wrapped("Everyone is down. One Continue takes you all back in."),
        None if hud.waiting => ui.text("Waiting for the others to load."),
        _ => {}
    }
}

/// Packs and drops are the game's own, so only life is scaled.
pub(super) fn enemy_rules(scaling: Scaling) -> String {
    format!("{}% life", scaling.enemy_health)
}

pub(super) fn capabilities(ui: &Ui, capabilities: &Capabilities) {
    let on = Capability::ALL.into_iter().filter(|&it| capabilities.has(it)).map(Capability::title);
    ui.text_colored(GREEN, "On");
    ui.text_wrapped(Vec::from_iter(on).join(", "));
    // With the basics off, the others' reasons would fill the screen and say nothing more.
    let shown = if capabilities.has(Capability::Base) { &Capability::ALL[..] } else { &[Capability::Base] };
    for &capability in shown {
        if let Some(why) = capabilities.why_off(capability) {
            ui.text_colored(RED, format!("Off: {} ({})", capability.title(), capability.name()));
            ui.text_wrapped(why);
        }
    }
    ui.separator();
}

pub(super) fn test_step(ui: &Ui, TestView { step, progress: (number, count), has_begun, is_checking }: TestView) {
    ui.text_colored(GOLD, format!("Testing co-op: step {number} of {count}"));
    ui.text_wrapped(if has_begun { step.instruction() } else { "Load your game, and stand somewhere calm." });
    if is_checking {
        ui.text_colored(GREEN, "Good. Go on for a moment, while we check.");
    } else {
        ui.text_colored(DIM, "If you cannot, skip it in the co-op menu.");
    }
}

pub(super) fn test_results(ui: &Ui, results: &TestResults) {
    ui.text_wrapped(results.summary());
    for finding in results.with(Verdict::Failed) {
        ui.text_colored(RED, format!("Did not work: {}", finding.capability.title()));
        ui.text_wrapped(&finding.detail);
    }
    for (verdict, colour, heading) in [
        (Verdict::Worked, GREEN, "Worked"),
        (Verdict::LooksRight, BLUE, "Looks right, but takes a friend, a boss or a scene to try"),
        (Verdict::NotTried, GOLD, "Not tried"),
        (Verdict::Off, RED, "Off. Capabilities, in the menu, says why"),
    ] {
        let names = Vec::from_iter(results.with(verdict).map(|finding| finding.capability.title()));
        if !names.is_empty() {
            ui.text_colored(colour, heading);
            let _colour = ui.push_style_color(StyleColor::Text, DIM);
            ui.text_wrapped(names.join(", "));
        }
    }
    ui.separator();
}

fn bar(ui: &Ui, share: f32, colour: Colour, height: f32, label: &str) {
    let _colour = ui.push_style_color(StyleColor::PlotHistogram, colour);
    ProgressBar::new(share).size([-1.0, height * ui.current_font_size()]).overlay_text(label).build(ui);
}
