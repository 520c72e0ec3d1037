//! Drawing and dragging guides in a real window.

use crate::screen::*;

#[test]
fn a_drawn_curve_changes_the_picture_and_is_saved_with_it() {
    let mut screen = Screen::new();
    screen.open("", "streamlines --seed 1 --frame 0");
    let free = screen.save();
    screen.key("d");
    screen.catch_up();
    screen.x("mousemove 100 450 mousedown 1");
    for place in ["180 330", "280 230", "400 200", "520 230", "620 330", "700 450"] {
        screen.x(&format!("mousemove {place}"));
    }
    screen.x("mouseup 1");
    let piece = screen.desk.piece(&screen.catch_up());
    assert_eq!(
        (piece["guides"][0]["kind"].as_str(), piece["seed"].as_integer()),
        (Some("curve"), Some(1))
    );
    assert!(piece["guides"][0]["points"].as_array().unwrap().len() >= 3);
    let guided = screen.save();
    assert!(screen.desk.picture(&guided) != screen.desk.picture(&free));
    assert!(screen.desk.still(&guided) == screen.desk.picture(&guided));
    screen.key("ctrl+z");
    assert!(!screen.desk.piece(&screen.catch_up()).contains_key("guides"));
}
