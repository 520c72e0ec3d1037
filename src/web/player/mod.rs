//! The player in a page's worker. `page/protocol.d.ts` has the orders and the report.

mod exports;
mod report;
mod show;

use std::path::Path;

use serde_json::Value as Json;

use super::url_state::UrlState;
use crate::error::{Error, Result};
use crate::export;
use crate::import::Parcel;
use crate::math::Point;
use crate::piece::Piece;
use crate::sketch::Catalog;
pub(crate) use exports::start;
use show::{Opening, Show};

#[derive(Default)]
struct Host {
    catalog: Catalog,
    /// The page's own piece.
    own: Option<Piece>,
    show: Option<Show>,
    /// What the next report tells, besides how things stand.
    news: report::News,
    /// A picture or a PNG, for the script to copy.
    bytes: Vec<u8>,
}

impl Host {
    fn obey_all(&mut self, orders: &[u8]) {
        let orders: Vec<Json> = serde_json::from_slice(orders).unwrap_or_default();
        for order in &orders {
            if let Err(error) = self.obey(order) {
                self.news.complain(error, order["name"].as_str());
            }
        }
    }

    fn obey(&mut self, order: &Json) -> Result<()> {
        let text = |key: &str| order[key].as_str().unwrap_or_default();
        let pair = |key: &str| Some([order[key][0].as_f64()?, order[key][1].as_f64()?]);
        let room = pair("room").unwrap_or([1.0; 2]);
        match (text("do"), &self.own, &mut self.show) {
            ("unpack", ..) => self.unpack(&order["parcel"])?,
            ("print", Some(own), _) => {
                let piece = UrlState::read(text("address"), own)?.piece(own)?;
                self.bytes = export::png_of(&piece)?;
                self.news.has_png = true;
            }
            ("open", Some(own), _) => {
                let opening = Opening {
                    room,
                    is_calm: order["calm"] == true,
                    resumes: order["resume"] == true,
                };
                let asked = Show::open(own, text("address"), opening);
                self.show = Some(asked.or_else(|error| {
                    self.news.refuse(error);
                    Show::open(own, "", Opening { resumes: false, ..opening })
                })?);
                self.news.has_opened = true;
            }
            (_, _, None) => {}
            ("address", _, Some(_)) => self.news.wants_address = true,
            ("advance", _, Some(show)) => {
                show.advance(order["steps"].as_u64().unwrap_or(0) as u32)?
            }
            ("pause", _, Some(show)) => show.pause()?,
            ("resize", _, Some(show)) => show.resize(room)?,
            ("reseed", _, Some(show)) => show.reseed(order["seed"].as_u64().unwrap_or(0) as u32)?,
            ("walk", _, Some(show)) => {
                show.reseed(show.transport.neighbouring_seed(order["forward"] == true)?)?
            }
            ("scale", _, Some(show)) => show.scale(order["factor"].as_f64().unwrap_or(1.0))?,
            ("set", _, Some(show)) => show.set(text("name"), text("value"))?,
            ("reset", _, Some(show)) => show.reset()?,
            ("point", _, Some(show)) => {
                show.point(pair("place").map(|[x, y]| Point::new(x as f32, y as f32)))
            }
            (unknown, ..) => return Err(Error::failure(format!("unknown order {unknown:?}"))),
        }
        Ok(())
    }

    fn unpack(&mut self, json: &Json) -> Result<()> {
        self.catalog.check()?;
        let damaged = || Error::failure("this page's piece is damaged");
        let mut parcel = Parcel::from_json(json).ok_or_else(damaged)?;
        let text = std::mem::take(&mut parcel.piece);
        parcel.unpack();
        let mut own = Piece::parse(&text, Path::new("the piece"), &self.catalog)?;
        own.load_files()?;
        self.own = Some(own);
        Ok(())
    }

    /// Runs at most one step, and says how many are left.
    fn work(&mut self) -> u32 {
        let left = self.show.as_mut().map_or(Ok(0), Show::work);
        left.unwrap_or_else(|error| {
            self.news.failure = Some(error.to_string());
            0
        })
    }
}
