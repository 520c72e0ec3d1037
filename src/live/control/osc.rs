//! Open Sound Control, over UDP. Nothing is ever sent back.

use std::io::ErrorKind;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use rosc::{OscMessage, OscPacket, OscType};

use super::inbox::{Argument, Inbox, Signal};
use crate::error::{Error, Result};
use crate::units::parse_whole;

/// rosc recurses into bundles and arrays, and the largest packet can nest thousands of them.
const STACK: usize = 64 << 20;
/// In bytes.
const MAX_ADDRESS: usize = 200;
const MAX_TEXT: usize = 4000;

/// It closes soon after it is dropped.
pub(super) struct Port {
    pub address: SocketAddr,
    _open: Arc<()>,
}

impl Port {
    pub fn open(place: &str, inbox: Inbox) -> Result<Self> {
        let wanted = parse_place(place.trim())?;
        let failed = |cause: std::io::Error| {
            let (ip, port) = (wanted.ip(), wanted.port());
            Error::failure(match cause.kind() {
                ErrorKind::AddrInUse => format!(
                    "port {port} is in use; close the program that has it, or choose another"
                ),
                ErrorKind::AddrNotAvailable => format!(
                    "{ip} is not this computer's address; give its own, or 0.0.0.0 for any, and not the sender's"
                ),
                _ => format!("cannot listen at {wanted}: {cause}"),
            })
        };
        let socket = UdpSocket::bind(wanted).map_err(failed)?;
        let port = Self { address: socket.local_addr().map_err(failed)?, _open: Arc::default() };
        // A sender may take `localhost` for IPv6's address, if this computer has one.
        let is_local =
            [Ipv4Addr::LOCALHOST, Ipv4Addr::UNSPECIFIED].iter().any(|&own| wanted.ip() == own);
        let twin =
            is_local.then(|| UdpSocket::bind((Ipv6Addr::LOCALHOST, port.address.port())).ok());
        for socket in [socket].into_iter().chain(twin.flatten()) {
            socket.set_read_timeout(Some(Duration::from_millis(100))).map_err(failed)?;
            let (open, inbox) = (Arc::downgrade(&port._open), inbox.clone());
            let listen = move || {
                let mut packet = vec![0; 1 << 16];
                while open.strong_count() > 0 {
                    if let Ok(length) = socket.recv(&mut packet) {
                        deliver(&packet[..length], &inbox);
                    }
                }
            };
            std::thread::Builder::new().stack_size(STACK).spawn(listen).map_err(failed)?;
        }
        Ok(port)
    }
}

fn parse_place(text: &str) -> Result<SocketAddr> {
    let port = text.strip_prefix("localhost:").unwrap_or(text);
    if !port.contains([':', '.']) {
        return Ok((Ipv4Addr::LOCALHOST, parse_whole(port, 0..=65_535)? as u16).into());
    }
    text.parse().map_err(|_| {
        Error::usage(format!(
            "{text:?} is neither a port, as in 9000, nor an address and a port, as in 0.0.0.0:9000"
        ))
    })
}

/// A bundle's messages count at once, whatever its time tag says.
fn deliver(packet: &[u8], inbox: &Inbox) {
    let Ok((_, packet)) = rosc::decoder::decode_udp(packet) else {
        return inbox.complain("a packet was not OSC, and is ignored".into());
    };
    let mut waiting = vec![packet];
    while let Some(packet) = waiting.pop() {
        match packet {
            OscPacket::Bundle(bundle) => waiting.extend(bundle.content.into_iter().rev()),
            OscPacket::Message(message) => match signal(message) {
                Ok(signal) => inbox.post(signal),
                Err(trouble) => inbox.complain(trouble),
            },
        }
    }
}

fn signal(OscMessage { addr: address, args }: OscMessage) -> Result<Signal, String> {
    if address.len() > MAX_ADDRESS || address.contains(char::is_control) {
        return Err("an OSC address was too long or not text, and is ignored".into());
    }
    let color =
        |[red, green, blue]: [u8; 3]| Argument::Text(format!("#{red:02x}{green:02x}{blue:02x}"));
    let argument = match args[..] {
        [] | [OscType::Nil | OscType::Inf] => Argument::None,
        [OscType::Int(number)] => Argument::Number(number.into()),
        [OscType::Long(number)] => Argument::Number(number as f64),
        [OscType::Float(number)] if number.is_finite() => Argument::Number(number.into()),
        [OscType::Double(number)] if number.is_finite() => Argument::Number(number),
        [OscType::Bool(on)] => Argument::Number(u8::from(on).into()),
        [OscType::String(ref text)] if text.len() <= MAX_TEXT => Argument::Text(text.clone()),
        [OscType::Int(x), OscType::Int(y)] => Argument::Text(format!("{x},{y}")),
        // An XY pad sends shares of its sides.
        [OscType::Float(x), OscType::Float(y)]
            if [x, y].iter().all(|share| (0.0..=1.0).contains(share)) =>
        {
            Argument::Text(format!("{:.2}%,{:.2}%", 100.0 * x, 100.0 * y))
        }
        [OscType::Float(x), OscType::Float(y)] => Argument::Text(format!("{x},{y}")),
        [OscType::Color(ref given)] => color([given.red, given.green, given.blue]),
        [OscType::Int(red), OscType::Int(green), OscType::Int(blue), ..] => {
            color([red, green, blue].map(|level| level.clamp(0, 255) as u8))
        }
        [OscType::Float(red), OscType::Float(green), OscType::Float(blue), ..] => {
            color([red, green, blue].map(|share| (share * 255.0).round() as u8))
        }
        _ => {
            let expected =
                format!("one number, a point, a colour, or text of up to {MAX_TEXT} bytes");
            return Err(format!("{address}: expected {expected}"));
        }
    };
    Ok(Signal { address, argument })
}
