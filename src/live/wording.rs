//! Messages as the window words them. The library's advice names flags, and the window has controls in their place.

/// Advice for a terminal, and what stands for it in the window. A `*` is the rest of the line.
const ADVICE: [(&str, &str); 40] = [
    (", or add --force to write over it", ""),
    ("add --force to write over it", "choose another folder"),
    ("; add --resume to go on from there", ""),
    (", and the same command goes on from there", ""),
    ("name the sound with --sound FILE", "choose the song in the timeline"),
    ("add --sound FILE", "choose a song in the timeline"),
    ("do without it with --mute", "turn Sound off in the export panel"),
    ("such as --drive *", "by a right-click on a parameter's name"),
    ("a formula goes after --drive*", "put = before a formula"),
    ("accept it with --set *", "choose it again in the panel"),
    (" with --set *", " in the panel"),
    ("try --set ", "try "),
    ("or give --set", "or set it in the panel"),
    ("add --code *", "start flowfield with that code, and open the piece there"),
    ("give --loop instead", "choose Loop in the export panel"),
    ("; --nib none gives the picture", ""),
    ("; size an SVG or a PDF with --paper", ""),
    ("; {ink} in the file's name gives the plates*", ""),
    (", as in --inks *", ""),
    ("add --aspect *", "choose Fill the page"),
    ("and --aspect *", "and Fill the page makes another in the page's shape"),
    ("use --bleed 0", "set Bleed to 0 mm"),
    ("accept it with --profile", "choose it again"),
    ("--bleed", "Bleed"),
    ("--marks", "Crop marks"),
    ("--inks", "Inks"),
    ("--profile", "CMYK profile"),
    ("--transparent", "Transparent"),
    ("add --paper A4", "choose Paper"),
    ("--sweep", "Across or Down"),
    ("--seeds", "Seeds"),
    ("--size", "Size"),
    ("--fps", "Frame rate"),
    ("--loop", "Loop"),
    ("--paper", "Paper"),
    ("--margin", "Margin"),
    ("--dpi", "Resolution"),
    ("--nib", "Pen width"),
    ("--pens", "Pens"),
    ("--depth", "Bit depth"),
];

pub(crate) fn for_window(text: &str) -> String {
    let line = |line: &str| {
        ADVICE.iter().fold(line.to_owned(), |line, (flag, control)| match flag.strip_suffix('*') {
            Some(start) => line
                .split_once(start)
                .map_or(line.clone(), |(before, _)| format!("{before}{control}")),
            None => line.replace(flag, control),
        })
    };
    text.lines().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// Each line of the source in a folder that has a flag inside a string.
    fn lines_with_flags(folder: &Path, found: &mut Vec<String>) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                lines_with_flags(&path, found);
            } else if !path.ends_with("form.rs") && !path.ends_with("looping.rs") {
                let text = std::fs::read_to_string(path).unwrap();
                let code = text.lines().filter(|line| !line.trim().starts_with("//"));
                found.extend(code.filter(|line| has_flag(line)).map(String::from));
            }
        }
    }

    fn has_flag(text: &str) -> bool {
        text.split("--").skip(1).any(|rest| rest.starts_with(char::is_lowercase))
    }

    #[test]
    fn no_message_that_can_reach_the_window_names_a_flag() {
        let (source, mut lines) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
        for folder in [
            "flow", "import", "sketch", "timeline", "piece", "player", "render", "plotter",
            "print", "export", "playback",
        ] {
            lines_with_flags(&source.join(folder), &mut lines);
        }
        assert!(lines.len() > 25);
        lines.retain(|line| has_flag(&for_window(line)));
        assert_eq!(lines, [""; 0]);
    }
}
