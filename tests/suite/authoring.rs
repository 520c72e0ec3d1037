//! `new`, and the code and tables in the manual.

use crate::support::*;

#[test]
fn a_new_crate_builds_and_renders_and_so_does_the_manuals_code() {
    let desk = Desk::new();
    desk.run("new 'My Wind'");
    assert!(text(&desk.read("My Wind/src/main.rs")).lines().count() < 40);
    let programs: Vec<_> = ["README.md", "docs/tutorial.md", "docs/p5.md"]
        .iter()
        .flat_map(|page| code_blocks(page, "rust"))
        .collect();
    assert_eq!(programs.len(), 3);
    for (index, program) in programs.iter().enumerate() {
        desk.write(&format!("My Wind/src/bin/manual{index}.rs"), program);
    }
    let target = format!("{}/new", env!("CARGO_TARGET_TMPDIR"));
    let run = |binary: &str, flags: &str| {
        format!(
            "cd 'My Wind'; '{}' run -q --no-default-features --target-dir '{target}' --bin {binary} -- {flags}",
            env!("CARGO")
        )
    };
    for binary in ["my-wind", "manual0", "manual1", "manual2"] {
        desk.sh(&run(binary, "render --seed 1 --size 200 -o ../a.png"));
        let picture = desk.picture("a.png");
        assert!(
            picture.pixels().iter().filter(|pixel| **pixel != picture.at(0, 0)).count() > 1000,
            "{binary}"
        );
    }
    desk.sh(&run("my-wind", "render --loop 1 --size 100 -o ../a.gif"));
    desk.sh_fails(
        &run("manual2", "render --loop 1 -o ../a.gif"),
        2,
        &["declares no memory", "fn memory"],
    );
}

#[test]
fn new_never_overwrites_and_keeps_text_as_text() {
    let desk = Desk::new();
    desk.write("taken/notes.txt", "mine");
    desk.fails("new taken", 1, &["already exists"]);
    desk.fails("new lost --path taken", 1, &["--git"]);
    assert!(desk.list("") == ["taken"] && desk.list("taken") == ["notes.txt"]);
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
    assert!(SKETCHES.iter().all(|sketch| page.contains(&format!("## {sketch}\n"))));
}
