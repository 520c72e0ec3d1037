//! A link to a moment of a page, as the source of a command.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::url_state::UrlState;
use crate::error::Result;
use crate::import::is_page;
use crate::piece::Piece;

pub(crate) struct Link {
    /// For a page on the web, only its name: nothing is ever fetched.
    pub page: PathBuf,
    pub is_remote: bool,
    /// From the `?` or the `#` on.
    address: String,
}

impl Link {
    /// The link that a source is, unless it is a file or has nothing of a link about it.
    pub fn of(source: &Path) -> Option<Self> {
        let text = source.to_str().filter(|_| !source.exists())?.trim();
        let decoded = |text| PathBuf::from(&*percent_decode_str(text).decode_utf8_lossy());
        let Some((scheme, rest)) = text.split_once("://").filter(|url| !url.0.contains(['#', '?']))
        else {
            // A folder's name may have those marks too.
            let mut ends = text.match_indices(['?', '#']).map(|(end, _)| text.split_at(end));
            let (page, address) = ends.find(|(page, _)| is_page(Path::new(page)))?;
            return Some(Self { page: page.into(), is_remote: false, address: address.into() });
        };
        let (place, address) = rest.split_at(rest.find(['?', '#']).unwrap_or(rest.len()));
        let is_remote = !scheme.eq_ignore_ascii_case("file");
        let path = &place[place.find('/').unwrap_or(place.len())..];
        let page = match path.rsplit('/').next().unwrap_or_default() {
            // On Windows the drive comes first.
            _ if !is_remote && cfg!(windows) => decoded(path.trim_start_matches('/')),
            _ if !is_remote => decoded(path),
            "" => "index.html".into(),
            name if is_page(Path::new(name)) => decoded(name).file_name()?.into(),
            // Many hosts leave the ending out.
            name => Path::new(decoded(name).file_name()?).with_added_extension("html"),
        };
        Some(Self { page, is_remote, address: address.into() })
    }

    /// What it makes of the page's own piece.
    pub fn piece(&self, own: &Piece) -> Result<Piece> {
        let piece = UrlState::read(&self.address, own).and_then(|state| state.piece(own));
        piece.map_err(|error| error.at("the link"))
    }
}
