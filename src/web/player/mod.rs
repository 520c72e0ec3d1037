//! The player in a page's worker. `page/protocol.d.ts` has the orders and the report.

mod exports;
mod report;
mod show;

use std::path::Path;

use serde::Deserialize;

use super::url_state::UrlState;
use crate::error::{Error, Result};
use crate::export;
use crate::import::Bundle;
use crate::math::Point;
use crate::piece::Piece;
use crate::sketch::Catalog;
pub(crate) use exports::start;
use report::{Complaint, Outline, Report, Status};
use show::{Opening, Show};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "lowercase")]
enum Order {
    Unpack { bundle: serde_json::Value },
    Open { address: String, room: [f64; 2], calm: bool, resume: bool },
    Print { address: String },
    Address,
    Advance { steps: u32 },
    Pause,
    Resize { room: [f64; 2] },
    Resolution { share: f64 },
    Reseed { seed: u32 },
    Walk { forward: bool },
    Scale { factor: f64 },
    Set { name: String, value: String },
    Reset,
    Point { place: Option<[f32; 2]> },
}

#[derive(Default)]
struct Host {
    catalog: Catalog,
    /// The page's own piece.
    own: Option<Piece>,
    show: Option<Show>,
    /// What the next report tells, besides how things stand.
    report: Report,
    wants_address: bool,
    /// A picture or a PNG, for the script to copy.
    bytes: Vec<u8>,
}

fn place_of(bytes: &[u8]) -> [usize; 2] {
    [bytes.as_ptr() as usize, bytes.len()]
}

impl Host {
    fn handle_all(&mut self, orders: &[u8]) {
        for order in serde_json::from_slice::<Vec<serde_json::Value>>(orders).unwrap_or_default() {
            let name = order["name"].as_str().map(String::from);
            let order = serde_json::from_value(order).map_err(Error::failure);
            if let Err(error) = order.and_then(|order| self.handle(order)) {
                self.report.complaint = Some(Complaint { text: error.to_string(), name });
            }
        }
    }

    fn handle(&mut self, order: Order) -> Result<()> {
        match (order, &self.own, &mut self.show) {
            (Order::Unpack { bundle }, ..) => self.unpack(&bundle)?,
            (Order::Print { address }, Some(own), _) => {
                self.bytes = export::png_of(&UrlState::read(&address, own)?.piece(own)?)?;
                self.report.bytes = Some(place_of(&self.bytes));
            }
            (Order::Open { address, room, calm, resume }, Some(own), _) => {
                let opening = Opening { room, is_calm: calm, resumes: resume };
                self.show = Some(Show::open(own, &address, opening).or_else(|error| {
                    self.report.refusal = Some(error.to_string());
                    Show::open(own, "", Opening { resumes: false, ..opening })
                })?);
                self.report.outline = Some(Outline::of(own));
            }
            (_, _, None) | (Order::Print { .. } | Order::Open { .. }, ..) => {}
            (Order::Address, ..) => self.wants_address = true,
            (Order::Advance { steps }, _, Some(show)) => show.advance(steps)?,
            (Order::Pause, _, Some(show)) => show.pause()?,
            (Order::Resize { room }, _, Some(show)) => show.resize(room)?,
            (Order::Resolution { share }, _, Some(show)) => show.play_at(share)?,
            (Order::Reseed { seed }, _, Some(show)) => show.reseed(seed)?,
            (Order::Walk { forward }, _, Some(show)) => {
                show.reseed(show.transport.neighbouring_seed(forward)?)?
            }
            (Order::Scale { factor }, _, Some(show)) => show.scale(factor)?,
            (Order::Set { name, value }, _, Some(show)) => show.set(&name, &value)?,
            (Order::Reset, _, Some(show)) => show.reset()?,
            (Order::Point { place }, _, Some(show)) => show.point(place.map(Point::from)),
        }
        Ok(())
    }

    /// How things stand, and what has happened since the last report.
    fn report(&mut self) -> Report {
        let mut report = std::mem::take(&mut self.report);
        if let Some(show) = &mut self.show {
            report.status = Some(Status::of(show));
            report.address = std::mem::take(&mut self.wants_address).then(|| show.address());
            report.picture = show.take_picture(&mut self.bytes);
            report.bytes = report.picture.map(|_| place_of(&self.bytes)).or(report.bytes);
        }
        report
    }

    fn unpack(&mut self, json: &serde_json::Value) -> Result<()> {
        self.catalog.check()?;
        let damaged = || Error::failure("this page's piece is damaged");
        let mut bundle = Bundle::from_json(json).ok_or_else(damaged)?;
        let text = std::mem::take(&mut bundle.piece);
        bundle.unpack();
        let mut own = Piece::parse(&text, Path::new("the piece"), &self.catalog)?;
        own.load_files()?;
        self.own = Some(own);
        Ok(())
    }

    /// Runs at most one step, and says how many are left.
    fn work(&mut self) -> u32 {
        let left = self.show.as_mut().map_or(Ok(0), Show::work);
        left.unwrap_or_else(|error| {
            self.report.failure = Some(error.to_string());
            0
        })
    }
}
