//! `new`, and the code and tables in the manual.

use crate::support::*;

fn assert_is_a_picture(desk: &Desk, name: &str) {
    let picture = desk.picture(name);
    assert!(picture.pixels().iter().filter(|pixel| **pixel != picture.at(0, 0)).count() > 1000);
}

#[test]
fn a_new_crate_builds_by_itself_and_opens_what_its_live_code_drew() {
    let desk = Desk::new();
    desk.run("new 'My Wind'");
    assert!(text(&desk.read("My Wind/src/main.rs")).lines().count() < 40);
    desk.run("render 'My Wind' --seed 1 --frame 30 --size 200 -o live.png");
    // In live code's folder it finds its dependencies built. The library is left unoptimised, which
    // builds in a third of the time.
    desk.sh(&format!(
        "cd 'My Wind'; '{}' run -q --no-default-features --target-dir '{}/live/target' \
         --config profile.dev.package.flowfield.opt-level=0 -- render ../live.png -o ../own.png",
        env!("CARGO"),
        env!("CARGO_TARGET_TMPDIR")
    ));
    assert_is_a_picture(&desk, "own.png");
    assert!(desk.picture("own.png") == desk.picture("live.png"));
}

#[test]
fn the_manuals_code_builds_and_renders() {
    let desk = Desk::new();
    let programs: Vec<_> = [
        "README.md",
        "docs/tutorial.md",
        "docs/p5.md",
        "docs/measured-fields.md",
        "docs/simulations.md",
    ]
    .iter()
    .flat_map(|page| code_blocks(page, "rust"))
    .collect();
    assert_eq!(programs.len(), 5);
    desk.run("new wind.rs");
    assert_eq!(text(&desk.read("wind.rs")), programs[0]);
    for (index, program) in programs.iter().enumerate() {
        desk.write(&format!("manual{index}.rs"), program);
        desk.run(&format!("render manual{index}.rs --seed 1 --size 200 -o a.png"));
        assert_is_a_picture(&desk, "a.png");
    }
    desk.run("render manual0.rs --loop 1 --size 100 -o a.gif");
    desk.fails("render manual2.rs --loop 1 -o a.gif", 2, &["Memory::UNKNOWN", "fn memory"]);
}

#[test]
fn new_never_overwrites_and_keeps_text_as_text() {
    let desk = Desk::new();
    desk.write("taken/notes.txt", "mine");
    desk.fails("new taken", 1, &["already exists"]);
    desk.write("taken/mine.rs", "mine");
    desk.fails("new taken/mine.rs", 1, &["already exists"]);
    desk.fails("new a.rs --git somewhere", 2, &["for a crate"]);
    desk.fails("new lost --path taken", 1, &["--git"]);
    assert!(desk.list("") == ["taken"] && desk.list("taken") == ["mine.rs", "notes.txt"]);
    assert_eq!(desk.read("taken/mine.rs"), b"mine");
    desk.run(r#"new 'deep/a"\b.rs'"#);
    assert_eq!(desk.run(r#"list 'deep/a"\b.rs'"#), b"a\"\\b\n");
    desk.run(r#"new '3 "é"' --git 'https://example.org/a"\b'"#);
    let manifest: toml::Table = text(&desk.read("3 \"é\"/Cargo.toml")).parse().unwrap();
    assert_eq!(manifest["package"]["name"].as_str(), Some("sketch-3"));
    assert_eq!(
        manifest["dependencies"]["flowfield"]["git"].as_str(),
        Some(r#"https://example.org/a"\b"#)
    );
    assert_eq!(
        manifest["profile"]["dev"]["package"]["sketch-3"]["opt-level"].as_integer(),
        Some(3)
    );
}

/// `scripts/gallery` writes the page.
#[test]
fn the_parameter_reference_matches_the_declarations() {
    let (desk, page) =
        (Desk::new(), std::fs::read_to_string(project("docs/parameters.md")).unwrap());
    let generated = desk.sh(&format!("'{}'", project("scripts/parameters").display())).stdout;
    assert!(page == text(&generated), "run scripts/gallery");
    assert!(
        SKETCHES
            .iter()
            .chain(&SIMULATIONS)
            .chain(&LAYER_SKETCHES)
            .all(|sketch| page.contains(&format!("## {sketch}\n")))
    );
}
