//! NumPy's `.npy`, as `numpy.lib.format` describes it: a header that is a Python dictionary, and then
//! the numbers. The header is only searched, and never evaluated.

use crate::error::{Error, Result};
use crate::flow::FieldData;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// How each number is stored.
struct Encoding {
    decode: fn(u64, u32) -> f64,
    bytes: usize,
    is_big_endian: bool,
}

pub(super) fn read(bytes: &[u8]) -> Result<FieldData> {
    let damaged = || Error::failure("its header is damaged or cut short");
    let (header, numbers) = split(bytes).ok_or_else(damaged)?;
    let entry = |key: &str| {
        let value = header.split_once(key).and_then(|(_, rest)| rest.split_once(':'));
        value.map(|(_, value)| value.trim_start()).ok_or_else(damaged)
    };
    let encoding = Encoding::named(entry("descr")?)?;
    let is_fortran = entry("fortran_order")?.starts_with("True");
    let [rows, columns] = rows_and_columns(&shape(entry("shape")?).ok_or_else(damaged)?)?;
    FieldData::check_size([columns, rows])?;
    if numbers.len() < 2 * rows * columns * encoding.bytes {
        return Err(Error::failure("it is cut short"));
    }
    let [down, across, part] =
        if is_fortran { [1, rows, rows * columns] } else { [2 * columns, 2, 1] };
    let vector = |node: usize| {
        let first = node / columns * down + node % columns * across;
        super::fill_value::vector(
            [first, first + part].map(|index| encoding.number(numbers, index)),
        )
    };
    FieldData::from_rows(columns, (0..rows * columns).map(vector).collect(), 0.0)
}

/// The header's text, and what follows it.
fn split(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let (length, rest) = match *bytes.strip_prefix(MAGIC)? {
        [1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [2 | 3, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return None,
    };
    let (header, numbers) = rest.split_at_checked(length as usize)?;
    Some((str::from_utf8(header).ok()?, numbers))
}

fn shape(text: &str) -> Option<Vec<usize>> {
    let sides = text.strip_prefix('(')?.split_once(')')?.0.split(',').map(str::trim);
    // Python 2 wrote an L after a long number.
    sides
        .filter(|side| !side.is_empty())
        .map(|side| side.trim_end_matches('L').parse().ok())
        .collect()
}

fn rows_and_columns(shape: &[usize]) -> Result<[usize; 2]> {
    let advice = match *shape {
        [rows, columns, 2] | [1, rows, columns, 2] => return Ok([rows, columns]),
        [2, _, _] => "save np.moveaxis(array, 0, -1)",
        [_, _, _, 2] => "save one time or level, such as array[0]",
        [_, _, 3] => "save array[..., :2]",
        _ => "save np.stack([u, v], axis=-1)",
    };
    let sides = shape.iter().take(8).map(usize::to_string).collect::<Vec<_>>().join(", ");
    Err(Error::failure(format!("its shape is ({sides}), and not (rows, columns, 2); {advice}")))
}

impl Encoding {
    /// From the text that starts with the header's `descr`, such as `'<f4'`.
    fn named(text: &str) -> Result<Self> {
        let name = text.split(['\'', '"']).nth(1).filter(|_| !text.starts_with('[')).unwrap_or("");
        let kind = name.trim_start_matches(['<', '>', '|', '=']);
        let refuse = |what: &str| {
            Err(Error::failure(format!(
                "it holds {what}; save plain numbers, as with astype(float)"
            )))
        };
        let decode: fn(u64, u32) -> f64 = match kind {
            "f2" => |bits, _| half(bits as u16),
            "f4" => |bits, _| f32::from_bits(bits as u32).into(),
            "f8" => |bits, _| f64::from_bits(bits),
            "u1" | "u2" | "u4" | "u8" => |bits, _| bits as f64,
            "i1" | "i2" | "i4" | "i8" => |bits, spare| ((bits << spare) as i64 >> spare) as f64,
            "O" | "O4" | "O8" => return refuse("Python objects, which are never unpickled"),
            "" => return refuse("records with named parts"),
            _ => return refuse(&format!("values of the type {name:.12}")),
        };
        let bytes = usize::from(kind.as_bytes()[1] - b'0');
        Ok(Self { decode, bytes, is_big_endian: name.starts_with('>') })
    }

    fn number(&self, numbers: &[u8], index: usize) -> f64 {
        let own = numbers[index * self.bytes..][..self.bytes].iter();
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian { own.fold(0, push) } else { own.rfold(0, push) };
        (self.decode)(bits, 64 - 8 * self.bytes as u32)
    }
}

/// An IEEE 754 number of 16 bits. An infinity comes out as NaN, since both are holes.
fn half(bits: u16) -> f64 {
    let fraction = f64::from(bits & 0x3ff);
    let size = match i32::from(bits >> 10 & 0x1f) {
        0 => libm::ldexp(fraction, -24),
        31 => f64::NAN,
        exponent => libm::ldexp(1024.0 + fraction, exponent - 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}
