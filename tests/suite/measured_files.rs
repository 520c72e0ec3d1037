//! Tables as people save them, arrays and flow maps, and what is wrong with files that give no field.

use flowfield::prelude::*;

use crate::measured::{csv, cylinder, field, grid, npy, open, scatter};
use crate::support::*;

fn flows(contents: impl AsRef<[u8]>) -> Vec<Flow> {
    let field = field(contents);
    scatter(300).into_iter().map(|at| field.at(at)).collect()
}

#[track_caller]
fn assert_refused(contents: impl AsRef<[u8]>, parts: &[&str]) {
    let said = open(contents).unwrap_err().to_string();
    assert!(parts.iter().all(|part| said.contains(part)), "{said}");
}

#[test]
fn a_table_as_people_save_it_gives_the_same_field() {
    for places in [grid(50), scatter(200)] {
        let clean = csv(&places, cylinder);
        let body = clean.strip_prefix("x,y,u,v\n").unwrap();
        let rows = |write: &dyn Fn([&str; 4]) -> String| -> String {
            let cells = |line| Vec::from_iter(str::split(line, ',')).try_into().unwrap();
            body.lines().map(|line| write(cells(line)) + "\n").collect()
        };
        let german = clean.replace(',', ";").replace('.', ",");
        let utf16 = "\u{feff}".encode_utf16().chain(german.encode_utf16());
        assert!(flows(Vec::from_iter(utf16.flat_map(u16::to_le_bytes))) == flows(&clean));
        for variant in [
            format!("sep=;\n{german}"),
            german.replace(';', "\t"),
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            clean.replace('\n', "\r"),
            clean.replace('\n', "\n\n,,,\n"),
            clean.replace("NaN", ""),
            clean.replace("NaN", "#N/A"),
            clean.replace("NaN", "-9999"),
            clean.replace("NaN", "9.96921e+36"),
            format!("Flow at x y u v\n\n\"Run 4, Tuesday\"\n{clean}Source: the tunnel\n"),
            format!("X (mm),Y [mm],U m/s,v_ms\n{body}"),
            format!("x,y,u,v\nmm,mm,m s-1,m s-1\n{body}"),
            format!("# x y u v\n{}", body.replace(',', "   ")),
            format!("{clean}{clean}"),
            format!("x,y,u,v\n{}", Vec::from_iter(body.lines().rev()).join("\n")),
            format!(
                ",V10,note,y,U10,x\n{}",
                rows(&|[x, y, u, v]| format!("7,{v},\"a, b\",{y},{u}, {x}"))
            ),
            format!(
                "x,y,u,v\n{}",
                rows(&|row| row.map(|cell| format!("\"{cell}\"")).join(",").replace('.', ","))
            ),
        ] {
            assert!(flows(&variant) == flows(&clean), "{:?}", &variant[..80]);
        }
    }
}

#[test]
fn coordinates_that_were_rounded_still_make_a_grid() {
    let table = |digits: usize| {
        let row = |i: u16| {
            let [x, y] = [i % 40, i / 40].map(|node| f64::from(node) / 12.0);
            format!("{x:.digits$},{y:.digits$},{},{}\n", i % 7, i % 11)
        };
        format!("x,y,u,v\n{}", (0..40 * 31).map(row).collect::<String>())
    };
    assert!(flows(table(2)) == flows(table(9)));
}

#[test]
fn what_is_wrong_with_a_table_is_said_with_its_row() {
    let with = |row: &str| {
        format!("Winds\r\n\r\ntime,lon,lat,u,v\r\n0,1,1,0.5,1\r\n\r\n0,2,1,1,1\r\n{row}\r\n")
    };
    for (row, parts) in [
        ("6,1,1,2,1", &["row 7 has the same place as row 4", "\"time\"", "one time"][..]),
        ("0,1,2,fast,1", &["row 7: u is \"fast\""]),
        ("0,1,2,\"1,250\",1", &["row 7", "1,250", "decimals or thousands"]),
        ("0,1,2,1,5,1,5", &["row 7", "more cells"]),
        ("0,1,2,1", &["row 7", "ends before the column v"]),
        ("\"0,1,2,1,1", &["row 7", "never closed"]),
        ("0,,2,1,1", &["row 7", "no place"]),
        ("0,1,120,1,1", &["row 7", "swapped"]),
        ("0,3,1,1,1", &["cover no area"]),
    ] {
        assert_refused(with(row), parts);
    }
    assert_refused("lon,lat,speed,direction\n1,2,3,4", &["row 1 has no column u or v"]);
    assert_refused("1,2,3,4\n", &["x, y, u, v or lon, lat, u, v"]);
    assert_refused("x,y,u10,u100,v10\n", &["row 1", "\"u10\" and \"u100\""]);
    assert_refused("x,y,u,v\n", &["no rows"]);
    assert_refused(csv(&grid(200), |_| Point::ZERO), &["nothing flows"]);
    assert_refused(csv(&grid(200), |_| Point::ZERO / 0.0), &["missing"]);
    assert_refused(format!("x,y,u,v{}", "\n1".repeat(5_000_001)), &["limit of 5000000"]);
    assert_refused(b"\x89HDF\r\n", &["NetCDF", "CSV"]);
    assert_refused(format!("x,y,u,v\n{}", ",".repeat(2 << 20)), &["limit of 1 MiB"]);
    assert_refused(b"PK\x03\x04", &["workbook"]);
}

#[test]
fn damaged_files_give_a_field_or_a_message() {
    let (mut random, mut read) = (Random::new(5, 0), 0);
    let numbers = Vec::from_iter((0..48).map(|i| i * 5));
    let seeds = [
        csv(&grid(200), cylinder).into(),
        csv(&scatter(9), cylinder).into(),
        npy("'<f2'", "False", "3, 4, 2", &numbers),
    ];
    for _ in 0..300 {
        let mut bytes = random.pick(&seeds).clone();
        for _ in 0..=random.index(3) {
            let at = random.index(bytes.len());
            bytes[at] = *random.pick(b"0199e-.,;\n\" \xff");
        }
        if let Ok(data) = open(&bytes) {
            let field = data.field(&Context::new(0, [800, 600], 0));
            assert!(
                grid(50).into_iter().all(|at| field.at(at).vector.length() < 1.001),
                "{}",
                text(&bytes)
            );
            read += 1;
        }
    }
    assert!((50..290).contains(&read), "{read}");
}

#[test]
fn an_array_of_any_type_and_order_gives_the_same_field() {
    let parts: [i8; 12] = [1, 0, 2, -1, 0, 4, -2, 2, 1, 1, -4, 0];
    let vectors = parts.as_chunks().0.iter().map(|vector: &[i8; 2]| vector.map(f32::from));
    let expected = FieldData::from_grid(3, vectors).unwrap().field(&Context::new(1, [800, 600], 0));
    let expected = Vec::from_iter(scatter(300).into_iter().map(|at| expected.at(at)));
    let half = |n: i8| {
        [0u16, 0x3c00, 0x4000, 0, 0x4400][n.unsigned_abs() as usize] | u16::from(n < 0) << 15
    };
    let by_columns = [0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11].map(|index| parts[index]);
    for (descr, order, numbers) in [
        ("'<f2'", "False", parts.map(|n| half(n).to_le_bytes()).concat()),
        ("'>f4'", "False", parts.map(|n| f32::from(n).to_be_bytes()).concat()),
        ("'<f8'", "True", by_columns.map(|n| f64::from(n).to_le_bytes()).concat()),
        ("'|i1'", "False", parts.map(i8::to_le_bytes).concat()),
        ("'>i2'", "True", by_columns.map(|n| i16::from(n).to_be_bytes()).concat()),
        ("'<i8'", "False", parts.map(|n| i64::from(n).to_le_bytes()).concat()),
    ] {
        assert!(flows(npy(descr, order, "2, 3, 2", &numbers)) == expected, "{descr}");
    }
}

#[test]
fn an_array_that_is_no_field_is_refused_by_its_header() {
    for (descr, shape, cause) in [
        ("'|O'", "2, 2, 2", "never unpickled"),
        ("[('u', '<f4'), ('v', '|O')]", "2, 2", "records"),
        ("'<c8'", "2, 2, 2", "type <c8"),
        ("'<f4'", "2, 30, 40", "np.moveaxis"),
        ("'<f4'", "1, 40, 2", "at least 2x2"),
        ("'<f4'", "99999999999, 99999999999, 2", "4096x4096"),
        ("'<f4'", "40, 40, 2", "cut short"),
        ("'<f4'", "forty", "damaged"),
    ] {
        assert_refused(npy(descr, "False", shape, &[1; 64]), &[cause]);
    }
}

fn flow_map(pixel: impl Fn(u32, u32) -> [u8; 4]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 80, 60);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_gamma(png::ScaledFloat::new(0.2));
    let pixels = Vec::from_iter((0..80 * 60).flat_map(|i| pixel(i % 80, i / 80)));
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

#[test]
fn a_flow_map_is_read_as_it_is_stored() {
    let stripes = [[255, 128, 9, 255], [127, 27, 0, 255], [127, 128, 200, 255], [0, 0, 0, 0]];
    let field = field(flow_map(|x, _| stripes[x as usize / 20]));
    for (x, vector) in [(0.0, [1.0, 0.0]), (300.0, [0.0, -100.0 / 127.0]), (500.0, [0.0; 2])] {
        assert!(field.at(Point::new(x, 599.0)).vector.distance(vector.into()) < 1e-4, "{x}");
    }
    let distance = field.barriers()[0].distance([590.0, 300.0]);
    assert!((distance - 10.0).abs() < 0.5, "{distance}");
}

#[test]
fn a_page_carries_the_four_columns_and_nothing_else() {
    let desk = Desk::new();
    let rows = csv(&scatter(99), cylinder).replace('\n', ",private\n");
    desk.write("a.csv", format!("The client's private survey\n{rows}"));
    desk.write("a.png", flow_map(|x, y| [3 * x as u8, 4 * y as u8, 0, 255]));
    for name in ["a.csv", "a.png"] {
        let source = format!("lic --seed 1 --canvas 80x60 --set data={name}");
        let tools =
            format!("FLOWFIELD_WEB_TOOLCHAIN=$('{}')", project("scripts/web-tools").display());
        desk.sh(&format!("{tools} flowfield render {source} -o page.html"));
        let picture = desk.still(&source);
        std::fs::remove_file(desk.path(name)).unwrap();
        assert!(desk.still("page.html") == picture, "{name}");
        let carried =
            format!("grep -o '\"{name}\":\"[^\"]*' page.html | cut -d'\"' -f4 | base64 -d");
        let carried = text(&desk.sh(&carried).stdout);
        assert!(carried.len() > 100 && !carried.contains("private"));
    }
}
