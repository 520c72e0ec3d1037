use flowfield::Point;
use resvg::usvg::roxmltree::Document;
use resvg::{tiny_skia, usvg};

use crate::support::*;

/// Each layer's colour and lines.
pub fn layers(svg: &str) -> Vec<(String, Vec<Vec<Point>>)> {
    let point = |pair: &str| {
        Point::from(
            <[&str; 2]>::from(pair.split_once(',').unwrap()).map(|n| n.parse::<f32>().unwrap()),
        )
    };
    let document = Document::parse(svg).unwrap();
    assert!(
        document.descendants().all(|node| !node.has_tag_name("rect") && !node.has_tag_name("path"))
    );
    let groups = document.descendants().filter(|node| {
        node.attribute(("http://www.inkscape.org/namespaces/inkscape", "groupmode"))
            == Some("layer")
    });
    let layer = |group: usvg::roxmltree::Node| {
        let lines = group
            .children()
            .filter_map(|line| line.attribute("points"))
            .map(|points| points.split(' ').map(point).collect());
        (group.attribute("stroke").unwrap().into(), lines.collect())
    };
    groups.map(layer).collect()
}

#[test]
fn a_plot_is_sized_clipped_ordered_and_measured() {
    let desk = Desk::new();
    let said = text(&desk.sh("flowfield render --seed 7 --paper A4 --margin 15mm -o a.svg").stderr);
    let svg = text(&desk.read("a.svg"));
    assert!(svg.contains(r#"width="297mm" height="210mm" viewBox="0 0 297 210""#));
    let pens = layers(&svg);
    let lines: Vec<_> = pens.iter().flat_map(|pen| &pen.1).collect();
    assert!(pens.len() == 4 && (1200..3500).contains(&lines.len()));
    assert!(
        lines
            .iter()
            .copied()
            .flatten()
            .all(|p| (28.49..=268.51).contains(&p.x) && (14.99..=195.01).contains(&p.y))
    );
    let drawn: f32 =
        lines.iter().flat_map(|line| line.windows(2)).map(|side| side[0].distance(side[1])).sum();
    assert!(
        said.contains(&format!("{} lines, {:.1}", lines.len(), (drawn / 100.0).floor() / 10.0)),
        "{said}"
    );
    let travel: f32 =
        lines.windows(2).map(|pair| pair[0].last().unwrap().distance(pair[1][0])).sum();
    assert!(travel < 8.0 * lines.len() as f32, "{travel}");

    desk.run("render ribbons --seed 1 --set palette='#000,#f00' --pens '#c33,#111,#0f0' -o b.svg");
    let pens = layers(&text(&desk.read("b.svg")));
    assert!(
        pens.len() == 2
            && pens[0].0 == "#cc3333"
            && pens[1].0 == "#111111"
            && pens[1].1.len() > pens[0].1.len()
    );
    desk.fails("render warp -o c.svg", 1, &[".png"]);
}

#[test]
fn a_plots_lines_fall_on_the_pictures() {
    let desk = Desk::new();
    for source in ["flowfield", "contours --set tint=off", "streamlines", "ribbons"] {
        let picture =
            desk.still(&format!("{source} --seed 7 --set background=#0c0e14 --transparent=linear"));
        desk.run("render still.png --nib none -o a.svg");
        let svg = text(&desk.read("a.svg")).replace("background-color:#0c0e14", "");
        let tree =
            usvg::Tree::from_str(&svg, &usvg::Options::default(), &Default::default()).unwrap();
        let mut plot =
            tiny_skia::Pixmap::new(picture.size[0] as u32, picture.size[1] as u32).unwrap();
        resvg::render(&tree, tiny_skia::Transform::identity(), &mut plot.as_mut());
        let (plotted, inked): (Vec<u8>, Vec<u8>) =
            plot.pixels().iter().zip(picture.pixels()).map(|(a, b)| (a.alpha(), b[3])).unzip();
        let share = |of: &[u8], strong: u8, on: &[u8]| {
            mean(
                of.iter()
                    .zip(on)
                    .filter(|pair| *pair.0 > strong)
                    .map(|pair| f64::from(*pair.1 > 0)),
            )
        };

        assert!(
            share(&plotted, 160, &inked) > 0.99 && share(&inked, 50, &plotted) > 0.99,
            "{source}: {} {}",
            share(&plotted, 160, &inked),
            share(&inked, 50, &plotted)
        );
    }
}

#[test]
fn ridgelines_hide_what_is_behind_them_from_a_pen_and_on_a_transparent_ground() {
    let (desk, flags) = (Desk::new(), "ridgelines --seed 2 --set lines=40 --set shade=0");
    let plot = |more: &str| -> Vec<Vec<Point>> {
        desk.run(&format!("render {flags} {more} --pens 1 -o a.svg"));
        layers(&text(&desk.read("a.svg"))).remove(0).1
    };
    assert_eq!(plot("--set height=0").len(), 40);
    let lines = plot("");
    assert!(lines.len() > 50, "some lines must go behind others");
    let sides: Vec<_> = lines.iter().flat_map(|line| line.windows(2)).collect();
    // By more than the 0.05 mm that each may be simplified by.
    let straddles = |a: &[Point], b: &[Point]| {
        let away = |point: Point| (point - a[0]).dot((a[1] - a[0]).normalize().perpendicular());
        away(b[0]).min(away(b[1])) < -0.11 && away(b[0]).max(away(b[1])) > 0.11
    };
    assert!(!sides.iter().any(|a| sides.iter().any(|b| straddles(a, b) && straddles(b, a))));

    // A canvas unit is a 96th of an inch, and the lines are 1.2 wide.
    let length = sides.iter().map(|side| side[0].distance(side[1])).sum::<f32>() * 96.0 / 25.4;
    let picture = desk.still(&format!("{flags} --transparent=linear"));
    let ink = picture.pixels().iter().map(|pixel| f32::from(pixel[3]) / 255.0).sum::<f32>();
    assert!((0.95..1.02).contains(&(ink / (1.2 * length))), "{ink} of ink on {length}");
}
