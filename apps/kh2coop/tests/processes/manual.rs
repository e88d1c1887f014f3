//! The manual's links lead somewhere, and the commands, options and events that it shows exist.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::process::Process;

const PROGRAMS: [&str; 3] = ["kh2coop", "kh2coop-server", "kh2coop-lab"];

#[derive(Default)]
struct Page {
    links: Vec<String>,
    anchors: BTreeSet<String>,
    /// Each span of code, and each line of a block.
    code: Vec<String>,
    /// The spans of code in each table's first column, with that column's heading.
    first_columns: Vec<(String, String)>,
}

impl Page {
    fn read(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap();
        let mut page = Self::default();
        let mut words = String::new();
        let mut table_heading = None::<String>;
        let mut column = 0;
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into())
                }
                Event::Start(Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::Table(_)) => words.clear(),
                Event::Text(text) => words += &text,
                Event::Code(code) => {
                    words += &code;
                    if let Some(heading) = table_heading.clone().filter(|_| column == 0) {
                        page.first_columns.push((heading, code.to_string()));
                    }
                    page.code.push(code.into());
                }
                Event::End(TagEnd::Heading(_)) => _ = page.anchors.insert(anchor_of(&words)),
                Event::End(TagEnd::CodeBlock) => page.code.extend(words.lines().map(String::from)),
                Event::End(TagEnd::TableCell) => {
                    table_heading.get_or_insert_with(|| words.clone());
                    column += 1;
                }
                Event::End(TagEnd::TableHead | TagEnd::TableRow) => column = 0,
                Event::End(TagEnd::Table) => table_heading = None,
                _ => {}
            }
        }
        page
    }
}

/// As GitHub makes it.
fn anchor_of(heading: &str) -> String {
    let kept = heading.chars().filter(|&letter| letter.is_alphanumeric() || " -_".contains(letter));
    kept.collect::<String>().to_lowercase().replace(' ', "-")
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

fn pages() -> BTreeMap<PathBuf, Page> {
    let files = [".", "docs", "fixtures"].into_iter().flat_map(|folder| fs::read_dir(root().join(folder)).unwrap());
    let paths = files.map(|file| file.unwrap().path().canonicalize().unwrap());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .map(|path| (path.clone(), Page::read(&path)))
        .collect()
}

/// What the first columns of all tables have, under any heading that `is_wanted`.
fn listed(is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let all = pages().into_values().flat_map(|page| page.first_columns);
    Vec::from_iter(all.filter(|(heading, _)| is_wanted(heading)).map(|(_, code)| code))
}

/// `words` are a program and its subcommands.
fn help(words: &[&str]) -> String {
    let program = format!("{}{}", words[0], std::env::consts::EXE_SUFFIX);
    let program = Path::new(env!("CARGO_BIN_EXE_kh2coop")).with_file_name(program);
    let output =
        Command::new(program).args(&words[1..]).arg("--help").output().expect("run the tests with --workspace");
    assert!(output.status.success(), "there is no command {words:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Whether `text` has `name`, and not just a longer name that begins with it.
fn names(text: &str, name: &str) -> bool {
    text.split(|letter: char| !letter.is_alphanumeric() && !"-/".contains(letter)).any(|word| word == name)
}

fn options_in(line: &str) -> impl Iterator<Item = &str> {
    line.split([' ', '[', ']']).filter(|word| word.starts_with("--") && word.len() > 2)
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let pages = pages();
    let mut count = 0;
    for (path, page) in &pages {
        for link in page.links.iter().filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let target = target.canonicalize().unwrap_or_else(|_| panic!("{}: no file for {link}", path.display()));
            assert!(
                anchor.is_empty() || pages[&target].anchors.contains(anchor),
                "{}: no heading for {link}",
                path.display()
            );
            count += 1;
        }
    }
    assert!(count > 100, "{count}");
}

#[test]
fn every_command_line_names_a_command_and_options_of_its_own() {
    let mut lines = BTreeSet::new();
    for page in pages().into_values() {
        lines.extend(page.code);
        // Such a table's heading is how each of its commands begins.
        let shortened = page.first_columns.into_iter();
        lines.extend(shortened.filter_map(|(heading, rest)| Some(format!("{}{rest}", heading.strip_suffix('…')?))));
    }
    lines.retain(|line| PROGRAMS.iter().any(|program| line.starts_with(&format!("{program} "))));
    assert!(lines.len() > 50, "{lines:?}");
    for line in &lines {
        let is_a_command = |word: &&str| {
            word.starts_with(char::is_lowercase) && word.chars().all(|it| it.is_lowercase() || "2-".contains(it))
        };
        let help = help(&Vec::from_iter(line.split(' ').take_while(is_a_command)));
        for option in options_in(line) {
            assert!(names(&help, option), "{line}: there is no {option}");
        }
    }
}

#[test]
fn every_option_in_a_table_exists() {
    for (heading, command) in [("Option", ["kh2coop", "host"].as_slice()), ("Server option", &["kh2coop-server"])] {
        let help = help(command);
        let listed = listed(|it| it == heading);
        assert!(listed.len() > 5, "{listed:?}");
        for option in listed.iter().flat_map(|line| options_in(line)) {
            assert!(names(&help, option), "{command:?} has no {option}");
        }
    }
}

#[test]
fn every_console_command_is_known_to_a_party_or_a_realm() {
    let folder = tempfile::tempdir().unwrap();
    let mut player = Process::start(folder.path(), &[]);
    player.type_line("/help");
    let helps = [(); 2].map(|()| player.wait("notice")["message"].to_string()).join(" ");
    let mut commands = listed(|heading| ["Command", "For moderators"].contains(&heading));
    commands.retain(|command| command.starts_with('/') && command != "/help");
    assert!(commands.len() > 80, "{commands:?}");
    for command in commands {
        let (word, rest) = command.split_once(' ').unwrap_or((&command, ""));
        let is_a_realms =
            coop_realm::parse_command(&word[1..], rest).is_some() || names(coop_realm::Visitor::HELP, word);
        assert!(is_a_realms || names(&helps, word), "there is no {command}");
    }
}

#[test]
fn every_event_is_one_that_the_code_can_make() {
    let source = |path| fs::read_to_string(root().join(path)).unwrap();
    let variants = source("engine/party/src/event.rs");
    let of_games = source("games/pings/src/lib.rs") + &source("apps/kh2coop/src/demo.rs");
    let events = listed(|heading| heading == "Event");
    assert!(events.len() > 25, "{events:?}");
    for event in events {
        let variant: String = event.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect();
        let is_a_variant = [" {", ",", "("].iter().any(|end| variants.contains(&format!("\n    {variant}{end}")));
        assert!(is_a_variant || of_games.contains(&format!("\"{event}\"")), "there is no event {event}");
    }
}
