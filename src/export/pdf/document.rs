//! What the pages of a PDF share: the piece, the colour profile, the layers and the list of pages.

use std::io;

use pdf_writer::types::OutputIntentSubtype;
use pdf_writer::writers::{Catalog, DocumentInfo, Page};
use pdf_writer::{Filter, Name, Ref, TextStr};

use super::objects::{CATALOG, Objects, deflated};
use super::stream::ColorSpace;
use crate::export::file::Sink;
use crate::export::xmp;
use crate::print::{Colors, srgb_profile};

pub(super) struct Document<'a> {
    pub objects: Objects<'a>,
    metadata: Ref,
    identity: u32,
    page_tree: Ref,
    pages: Vec<Ref>,
    /// What a viewer can show and hide, from the bottom up.
    layers: Vec<(String, Ref)>,
    space: Option<ColorSpace>,
    /// The press's profile, and its name.
    press: Option<(Ref, String)>,
}

impl<'a> Document<'a> {
    pub fn new(out: &'a mut dyn Sink, piece: &str) -> io::Result<Self> {
        let mut objects = Objects::new(out)?;
        let metadata =
            objects.add(&mut |chunk, id| _ = chunk.metadata(id, xmp::packet(piece).as_bytes()))?;
        let (identity, page_tree) = (crc32fast::hash(piece.as_bytes()), objects.reserve());
        let (pages, layers, space, press) = Default::default();
        Ok(Self { objects, metadata, identity, page_tree, pages, layers, space, press })
    }

    fn add_profile(&mut self, icc: &[u8], channels: i32) -> io::Result<Ref> {
        let bytes = deflated(icc)?;
        self.objects.add(&mut |chunk, id| {
            _ = chunk.icc_profile(id, &bytes).n(channels).filter(Filter::FlateDecode)
        })
    }

    /// That of every page. CMYK is left as it is for the press, whose profile is the document's output intent.
    pub fn space(&mut self, colors: &Colors) -> io::Result<ColorSpace> {
        if let Some(space) = self.space {
            return Ok(space);
        }
        if let Some(press) = colors.press() {
            self.press = Some((self.add_profile(&press.icc, 4)?, press.name.clone()));
        }
        let space = ColorSpace::new(colors.space(), || {
            let profile = self.add_profile(&srgb_profile(), 3)?;
            self.objects.add(&mut |chunk, id| chunk.color_space(id).icc_based(profile))
        })?;
        Ok(*self.space.insert(space))
    }

    /// The colour that prints on every plate.
    pub fn registration(&mut self) -> io::Result<Ref> {
        self.objects.add(&mut |chunk, id| {
            let mut all = chunk.color_space(id).separation(Name(b"All"));
            all.alternate_color_space().device_cmyk();
            all.tint_exponential().domain([0.0, 1.0]).c0([0.0; 4]).c1([1.0; 4]).n(1.0);
        })
    }

    pub fn layer(&mut self, name: &str) -> io::Result<Ref> {
        if let Some(known) = self.layers.iter().find(|known| known.0 == name) {
            return Ok(known.1);
        }
        let id = self.objects.add(&mut |chunk, id| {
            chunk
                .indirect(id)
                .dict()
                .pair(Name(b"Type"), Name(b"OCG"))
                .pair(Name(b"Name"), TextStr(name));
        })?;
        self.layers.push((name.into(), id));
        Ok(id)
    }

    pub fn add_page(&mut self, describe: &mut dyn FnMut(Page)) -> io::Result<()> {
        let id = self.objects.add(&mut |chunk, id| {
            let mut page = chunk.page(id);
            page.parent(self.page_tree);
            describe(page);
        })?;
        self.pages.push(id);
        Ok(())
    }

    /// A viewer shows the labels, if there are any, in place of the pages' numbers.
    pub fn finish(mut self, labels: &[String]) -> io::Result<()> {
        self.objects.put(self.page_tree, &mut |chunk, id| {
            chunk.pages(id).kids(self.pages.iter().copied()).count(self.pages.len() as i32);
        })?;
        self.objects.put(CATALOG, &mut |chunk, id| {
            let mut catalog = chunk.indirect(id).start::<Catalog>();
            catalog.pages(self.page_tree).metadata(self.metadata);
            if let Some((profile, name)) = &self.press {
                (catalog.output_intents().push().subtype(OutputIntentSubtype::PDFX))
                    .output_condition_identifier(TextStr("Custom"))
                    .info(TextStr(name))
                    .dest_output_profile(*profile);
            }
            if !self.layers.is_empty() {
                let from_the_top = || self.layers.iter().rev().map(|layer| layer.1);
                let mut properties = catalog.insert(Name(b"OCProperties")).dict();
                properties.insert(Name(b"OCGs")).array().items(from_the_top());
                let mut usual = properties.insert(Name(b"D")).dict();
                usual
                    .pair(Name(b"Name"), TextStr("Layers"))
                    .insert(Name(b"Order"))
                    .array()
                    .items(from_the_top());
            }
            if !labels.is_empty() {
                let mut tree = catalog.insert(Name(b"PageLabels")).dict();
                let mut entries = tree.insert(Name(b"Nums")).array();
                for (page, label) in (0..).zip(labels) {
                    entries.item(page).push().dict().pair(Name(b"P"), TextStr(label));
                }
            }
        })?;
        let info = self.objects.add(&mut |chunk, id| {
            chunk.indirect(id).start::<DocumentInfo>().creator(TextStr("flowfield"));
        })?;
        self.objects.finish(info, self.identity)
    }
}
