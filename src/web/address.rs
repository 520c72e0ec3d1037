//! A [`UrlState`] as the end of an address: `#seed=9&step=120&scale=0.004`. Links are saved work, so what
//! this reads may only grow.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::url_state::{Setting, UrlState, parse_value};
use crate::error::{Error, Result, nearest_name};
use crate::limits;
use crate::math::Point;
use crate::piece::Piece;
use crate::timeline::Event;
use crate::units::{parse_number, parse_whole};
use crate::warning::warn;

/// Chat programs end a link at almost any other mark.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b',');
/// The names by which galleries pass a seed.
const SEEDS: [&str; 3] = ["seed", "hash", "fxhash"];
const STEP: &str = "step";
const TAKE: &str = "take";
/// Stands before a parameter that has one of those names.
const PARAMS: &str = "params.";
/// From this length on, even digits alone are a hash.
const LONG_HASH: usize = 16;
/// The shortest that is a hash, and not a mistyped number, unless it starts with 0x.
const SHORTEST_HASH: usize = 6;
const TAKE_BYTES: u64 = 4 << 20;

/// A number is its own seed. A hash's is its CRC-32, and hex digits count in either case.
fn parse_seed(text: &str) -> Result<u32> {
    let text = text.trim();
    let lower = text.to_ascii_lowercase();
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if text.len() < LONG_HASH || !is_plain {
        let is_word =
            text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        let is_long = text.len() >= SHORTEST_HASH || lower.len() > 2 && lower.starts_with("0x");
        if !(is_word && is_long) || text.parse::<f64>().is_ok_and(f64::is_finite) {
            let hash = format!("or give a hash of {SHORTEST_HASH} or more letters and digits");
            return parse_whole(text, 0..=u32::MAX).map_err(|error| error.and(hash));
        }
    }
    let is_hex = lower.trim_start_matches("0x").bytes().all(|byte| byte.is_ascii_hexdigit());
    Ok(crc32fast::hash(if is_hex { &lower } else { text }.as_bytes()))
}

fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split('&').filter(|part| !part.is_empty())
}

fn read_setting(part: &str) -> Result<Setting> {
    let shown: String = part.chars().take(60).collect();
    let decode = |text| {
        let text = percent_decode_str(text).decode_utf8();
        text.map(String::from).map_err(|_| Error::usage(format!("{shown:?} is not UTF-8 text")))
    };
    let (name, value) = part.split_once('=').ok_or_else(|| {
        Error::usage(format!("expected NAME=VALUE, as in seed=9, and not {shown:?}"))
    })?;
    Ok((decode(name)?.trim().into(), decode(value)?))
}

fn write_setting((name, value): &Setting) -> String {
    let [name, value] = [name, value].map(|text| utf8_percent_encode(text, ESCAPED));
    format!("{name}={value}")
}

/// The reserved word that a name spells, in any case.
fn keyword(name: &str) -> Option<&'static str> {
    SEEDS.into_iter().chain([STEP, TAKE]).find(|word| word.eq_ignore_ascii_case(name))
}

/// Whether a name is a site's own, and neither the piece's nor a slip for one of those.
fn is_foreign(name: &str, own: &Piece) -> bool {
    let parameters = own.sketch().specs.iter().map(|spec| spec.name);
    let traits = own.traits.iter().map(|known| known.name.as_str());
    let mut known: Vec<_> = parameters.chain(traits).chain(SEEDS).chain([STEP, TAKE]).collect();
    // A layer's name may be left out.
    let short = |name| {
        own.sketch.layers.iter().map(move |layer| layer.short(name)).find(|short| *short != name)
    };
    known.extend(known.clone().into_iter().filter_map(short));
    let is_known = known.iter().any(|known| known.eq_ignore_ascii_case(name));
    !(is_known || name.starts_with(PARAMS) || nearest_name(name, known.into_iter()).is_some())
}

impl UrlState {
    /// Reads what follows a page's name: a `?` part, a `#` part, both or neither. Sites add their
    /// own things to the first, so only a seed and a step are taken from it.
    pub fn read(address: &str, own: &Piece) -> Result<Self> {
        let (query, fragment) = address.split_once('#').unwrap_or((address, ""));
        let query = parts(query.trim_start_matches('?')).flat_map(read_setting);
        let query = query.filter(|given| keyword(&given.0).is_some_and(|word| word != TAKE));
        let (mut state, mut settings) = (Self::default(), Vec::new());
        // A gallery may begin the fragment with its own bytes.
        let fragment = parts(fragment).filter(|part| !part.starts_with("0x")).map(read_setting);
        let fragment: Vec<_> = fragment.collect();
        // What the fragment gives again is not read at all, so that it can mend a mistake.
        let is_step =
            |name: &str| keyword(name).filter(|&word| word != TAKE).map(|word| word == STEP);
        let is_given_again =
            |name: &str| fragment.iter().flatten().any(|other| is_step(&other.0) == is_step(name));
        let query: Vec<_> = query.filter(|given| !is_given_again(&given.0)).collect();
        for given in query.into_iter().map(Ok).chain(fragment) {
            let (name, text) = given?;
            let at = |error: Error| error.at(&name);
            match keyword(&name) {
                Some(TAKE) => state.read_take(&text, own).map_err(at)?,
                Some(STEP) => {
                    state.step = Some(parse_whole(&text, 0..=limits::STEPS - 1).map_err(at)?)
                }
                Some(_) => state.seed = Some(parse_seed(&text).map_err(at)?),
                None if is_foreign(&name, own) => warn(format_args!(
                    "the link's {name:?} is not a part of this piece, and is passed over"
                )),
                None => {
                    let name = name.strip_prefix(PARAMS).unwrap_or(&name);
                    let known = own.sketch().index_of(name).map(|index| own.spec(index).name);
                    settings.push((known.unwrap_or(name).to_owned(), text));
                }
            }
        }
        // The values that the take ends on are there for people to read, and to edit.
        let taken = state.latest(own);
        settings.retain(|setting| !taken.contains(setting));
        settings.into_iter().for_each(|setting| state.set(own, setting));
        Ok(state)
    }

    /// The `#` part.
    pub fn write(&self, own: &Piece) -> String {
        // To name a seed would take the changes of seed out of a take.
        let has_one_seed = own.events.iter().all(|event| event.seed.is_none());
        let seed = self.seed.or(has_one_seed.then_some(own.seed));
        let setting = |setting: Setting| {
            let prefix = if keyword(&setting.0).is_some() { PARAMS } else { "" };
            format!("{prefix}{}", write_setting(&setting))
        };
        let parts = (seed.map(|seed| format!("seed={seed}")).into_iter())
            .chain(self.latest(own).into_iter().map(setting))
            .chain((!self.events.is_empty()).then(|| format!("{TAKE}={}", self.write_take(own))))
            // Last, since a mark at the end of a link is often taken for the sentence's.
            .chain(self.step.map(|step| format!("{STEP}={step}")));
        format!("#{}", parts.collect::<Vec<_>>().join("&"))
    }

    /// The first settings, and then the events, compressed. `+N` begins an event N steps after the
    /// last. Its settings follow, `@X,Y` holds the pointer, `@` lets it go and `!` clears.
    fn write_take(&self, own: &Piece) -> String {
        let mut parts: Vec<_> = self.settings.iter().map(write_setting).collect();
        let mut last = 0;
        for event in &self.events {
            parts.push(format!("+{}", event.step - std::mem::replace(&mut last, event.step)));
            parts.extend(event.set.iter().map(|(index, value)| {
                write_setting(&(own.spec(*index).name.into(), value.to_string()))
            }));
            let held = |Point { x, y }| format!("@{x},{y}");
            parts.extend(event.pointer.map(|place| place.map_or("@".into(), held)));
            parts.extend(event.clear.then(|| "!".into()));
        }
        let (text, mut bytes) = (parts.join("&"), Vec::new());
        let mut packer = ZlibEncoder::new(text.as_bytes(), Compression::default());
        packer.read_to_end(&mut bytes).expect("it is all in memory");
        URL_SAFE_NO_PAD.encode(bytes)
    }

    fn read_take(&mut self, packed: &str, own: &Piece) -> Result<()> {
        let damaged = || Error::usage("it is damaged or cut short; copy the whole link");
        let bytes = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
        let text = std::io::read_to_string(ZlibDecoder::new(&*bytes).take(TAKE_BYTES));
        let text = text.ok().filter(|text| (1..TAKE_BYTES).contains(&(text.len() as u64)));
        (self.settings, self.events) = Default::default();
        for part in parts(&text.ok_or_else(damaged)?) {
            let last = self.events.last().map_or(0, |event| event.step);
            match (part.split_at_checked(1), self.events.last_mut()) {
                (Some(("+", steps)), _) => {
                    let step = last + parse_whole(steps, 0..=limits::STEPS - last)?;
                    self.events.push(Event { step, ..Event::default() });
                }
                (_, None) => self.settings.push(read_setting(part)?),
                (Some(("!", "")), Some(event)) => event.clear = true,
                (Some(("@", "")), Some(event)) => event.pointer = Some(None),
                (Some(("@", place)), Some(event)) => {
                    let (x, y) = place.split_once(',').ok_or_else(damaged)?;
                    let [x, y] = [x, y].map(|text| parse_number(text, -1e6..=1e6));
                    event.pointer = Some(Some(Point::new(x? as f32, y? as f32)));
                }
                (_, Some(event)) => {
                    let (name, text) = read_setting(part)?;
                    let index = own.sketch().index_of(&name)?;
                    event.set.push((index, parse_value(own.spec(index), &text)?));
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::prelude::*;
    use crate::sketch::Value;
    use crate::test_support::stateless_sketch;

    params! {
        struct Params {
            step: f32 = 1.0, 0.0..=9.0;
            words: String = "";
            palette: Palette = "dusk";
            mask: Option<Mask> = None;
        }
    }

    stateless_sketch! { Plain { name: "plain", params: Params, memory: Memory::UNKNOWN } }

    fn read(address: &str) -> Result<Piece> {
        let own = Piece::new::<Plain>(3);
        UrlState::read(address, &own)?.piece(&own)
    }

    fn performed() -> UrlState {
        let stir = Some(Some(Point::new(0.1, 599.9)));
        let set = vec![(0, Value::Number(3.5))];
        UrlState {
            seed: Some(9),
            step: Some(120),
            settings: vec![("step".into(), "2".into()), ("words".into(), " a&b=+#%é\n".into())],
            events: vec![
                Event { step: 5, pointer: stir, ..Event::default() },
                Event { step: 7, set, clear: true, ..Event::default() },
                Event { step: 90, pointer: Some(None), ..Event::default() },
            ],
        }
    }

    #[test]
    fn an_address_gives_back_its_state_and_an_edited_value_holds_for_all_time() {
        let (own, state) = (Piece::new::<Plain>(3), performed());
        let address = state.write(&own);
        assert!(address.starts_with("#seed=9&params.step=3.5&words=%20a%26b"), "{address}");
        assert_eq!(UrlState::read(&address, &own).unwrap(), state);
        let edited = read(&address.replace("step=3.5", "step=4")).unwrap();
        assert_eq!((edited.value(0), edited.events.len()), (&Value::Number(4.0), 2));
    }

    #[test]
    fn a_take_that_is_cut_anywhere_is_refused() {
        let own = Piece::new::<Plain>(3);
        let take = performed().write_take(&own);
        for length in 0..take.len() {
            assert!(read(&format!("#take={}", &take[..length])).is_err(), "{length}");
        }
    }

    #[test]
    fn a_hash_is_a_seed_and_what_sites_add_is_passed_over() {
        let seed = |address: &str| read(address).unwrap().seed;
        let hash = "0x00ff00ff00ff00ffabcdef";
        assert_eq!(seed(&format!("?utm_source=a&x&hash={hash}")), crc32fast::hash(hash.as_bytes()));
        assert_eq!(seed(&format!("#SEED={}", hash.to_uppercase())), seed(&format!("#seed={hash}")));
        assert_ne!(seed("?fxhash=ooXYZooXYZooXYZooXYZ"), seed("?fxhash=ooxyzooxyzooxyzooxyz"));
        assert_eq!((seed("?seed=1#seed=2"), seed("?words=x"), seed("#")), (2, 3, 3));
    }

    #[test]
    fn a_short_hash_is_a_seed_and_a_gallerys_own_parts_are_passed_over() {
        let seed = |address: &str| read(address).unwrap().seed;
        for hash in ["a1b2c3d", "0x3fa9", "oo7Kq-Zx"] {
            let address = format!("?hash={hash}#lineage=0xab,0xcd");
            assert_eq!(seed(&address), crc32fast::hash(hash.as_bytes()));
        }
        assert_eq!(seed("#0x00ff&seed=123456"), 123_456);
        assert_eq!(seed("?seed=1o&step=x#seed=4&step=2"), 4);
        assert!(read("?seed=1o#step=2").is_err());
    }

    #[test]
    fn mistakes_and_files_are_refused() {
        for (address, said) in [
            ("#mask=a.png", "cannot name a file"),
            ("#palette=a.gpl", "palette:"),
            ("#wrods=a", "did you mean \"words\""),
            ("#params.step=10", "step:"),
            ("#seed=4294967296", "hash"),
            ("#step=-1", "step:"),
            ("#top", "NAME=VALUE"),
            ("#words=%ff", "UTF-8"),
        ] {
            let error = read(address).unwrap_err().to_string();
            assert!(error.contains(said) && !error.contains("cannot read"), "{address}: {error}");
        }
    }
}
