//! Mistakes in a piece with layers.

use crate::support::*;

const TWO: &str = "[[layers]]\nname = 'sky'\nsketch = 'clouds'\n[[layers]]\nname = 'flow'\nsketch = 'flowfield'\n";

#[test]
fn each_mistake_is_named_with_its_line() {
    let desk = Desk::new();
    let third = "[[layers]]\nsketch = 'text'\n";
    for (more, line, said) in [
        (format!("{third}name = 'Sky'"), 9, "two layers or guides are named"),
        (format!("{third}name = 'a.b'"), 9, "cannot be a layer's name"),
        (format!("{third}name = 'finish'"), 9, "another name"),
        ("matte = 'ski'".into(), 7, "unknown layer \"ski\"; did you mean \"sky\""),
        ("matte = '!flow'".into(), 7, "its own matte"),
        (format!("matte = 'text'\n{third}matte = '!flow'"), 10, "circle"),
        ("params.mask = 'flow'".into(), 7, "cannot use itself"),
        ("params.mask = 'logo'".into(), 7, "unknown layer \"logo\""),
        ("matte = 'sky'\n[[events]]\nstep = 9\nset.sky.layer.matte = 'flow'".into(), 8, "circle"),
        ("show = [6, 2]".into(), 7, "6 to 2 seconds does not run forward"),
        ("show = [-1, 2]".into(), 7, "out of range"),
        ("at = [1, 2, 3]".into(), 7, "not a point"),
        ("blend = 'overlay'".into(), 7, "normal, add, multiply, screen"),
        ("speed = 2".into(), 7, "params = { speed"),
        ("drive.speed = '2'".into(), 7, "[drive]"),
        ("preset = 'loom'".into(), 4, "either a sketch or a preset"),
        ("[[layers]]\nsketch = 'loom'".into(), 8, "write preset = "),
        ("[[layers]]\npreset = 'warp'".into(), 8, "write sketch = "),
        (format!("{third}size = 130"), 9, "params = { size"),
        ("[[layers]]\npreset = 'poster'".into(), 8, "layers of its own"),
        (third.repeat(31), 67, "at most 32 layers"),
        ("[params]\nscale = 0.01".into(), 8, "choose from sky.scale, flow.scale"),
        ("[drive]\nflo.speed = 't'".into(), 8, "flo"),
        ("[[keyframes]]\nat = 1\nset.flow.sped = 2".into(), 9, "did you mean \"speed\""),
    ] {
        desk.write("a.toml", format!("{TWO}{more}"));
        desk.fails("render a.toml -o a.png", 2, &[&format!("a.toml:{line}:"), said]);
    }
    desk.write("a.toml", format!("sketch = 'warp'\n{TWO}"));
    desk.fails("render a.toml -o a.png", 2, &["a.toml:1:", "either a sketch or layers"]);
}

#[test]
fn a_short_name_is_enough_unless_several_layers_have_it() {
    let desk = Desk::new();
    desk.write("a.toml", TWO);
    desk.run("render a.toml --set speed=3 -o b.toml");
    assert_eq!(desk.piece("b.toml")["layers"][1]["params"]["speed"].as_float(), Some(3.0));
    for (flags, said) in [
        ("--set scale=0.01", "choose from sky.scale, flow.scale"),
        ("--set layer.opacity=0", "sky.layer.opacity, flow.layer.opacity"),
        ("--set flow.matte=sky", "did you mean \"layer.matte\""),
        ("--set skye.scale=0.01", "unknown layer \"skye\""),
        ("--set sky.layer.matte=flow --set flow.layer.matte=sky", "circle"),
        ("--drive flow.layer.at=t", "a point's drive is a pair"),
        ("--drive 'flow.layer.at=[t, 0]' --loop 2", "cannot loop"),
        ("--set flow.fade=0 --loop 2", "--set flow.fade=0.05"),
    ] {
        desk.fails(&format!("render a.toml {flags} -o a.png"), 2, &[said]);
    }
    desk.write("a.toml", format!("{TWO}[[layers]]\nsketch = 'gather'\nparams.target = 'flow'"));
    desk.fails("render a.toml -o a.png", 2, &["gather.target", "flow builds its picture up"]);
}
