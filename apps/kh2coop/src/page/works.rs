//! The table of what works. It is read from the manual, so that the two always agree.

use arena_view::egui::{RichText, ScrollArea, Ui};
use arena_view::{DIM, GOLD, RED, good, scroll};

const MANUAL: &str = include_str!("../../../../docs/kh2.md");

pub(super) fn show(ui: &mut Ui) {
    scroll(ScrollArea::vertical().id_salt("what works").auto_shrink(false), ui, |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.label(RichText::new("These answers come from our stand-in, and not from the real game.").small().color(DIM));
        for [feature, answer, grounds] in rows() {
            let colour = match answer.split(['.', ',']).next() {
                Some("Yes") => good(ui),
                Some("No") => RED,
                _ => GOLD,
            };
            ui.separator();
            ui.label(feature);
            ui.label(RichText::new(answer).small().color(colour));
            if !grounds.is_empty() {
                ui.label(RichText::new(format!("How sure we are: {grounds}")).small().color(DIM));
            }
        }
    });
}

/// Those of the manual's first table, below its heading.
fn rows() -> Vec<[String; 3]> {
    let is_row = |line: &&str| line.starts_with('|');
    let lines = MANUAL.lines().skip_while(|line| !is_row(line)).take_while(is_row).skip(2);
    let cells = |line: &str| line.split('|').skip(1).take(3).map(without_markup).collect::<Vec<_>>().try_into().ok();
    let mut rows: Vec<[String; 3]> = lines.filter_map(cells).collect();
    // Here a row is not read as part of a column.
    for index in 1..rows.len() {
        if rows[index][2] == "The same" {
            rows[index][2] = rows[index - 1][2].clone();
        }
    }
    rows
}

fn without_markup(cell: &str) -> String {
    let mut text = cell.trim().to_owned();
    while let Some(start) = text.find("](")
        && let Some(length) = text[start..].find(')')
    {
        text.replace_range(start..=start + length, "");
    }
    text.replace(['[', '`', '*'], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manuals_first_table_is_the_one_of_what_works() {
        assert!(MANUAL.lines().find(|line| line.starts_with('|')).unwrap().contains("| Works? |"));
        assert!(rows().len() >= 10 && rows().iter().any(|[_, answer, _]| answer == "Yes"));
        assert_eq!(without_markup(" Yes, [by fight](#bosses), if `shared` "), "Yes, by fight, if shared");
    }
}
