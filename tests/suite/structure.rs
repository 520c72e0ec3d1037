//! The shape of the library: each module uses only those that `lib.rs` declares before it, and no
//! files import each other in a circle.

/// Only compiled. Here, outside the library, they can use nothing but its public API.
#[allow(dead_code, clippy::duplicate_mod)]
#[path = "../../sketches/mod.rs"]
mod sketches;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// A module's path from the crate's root.
type Module = Vec<String>;

/// Each module's code, without its comments and tests.
struct Library(BTreeMap<Module, String>);

impl Library {
    fn read(folder: &Path, module: &[String], files: &mut Vec<(Module, String)>) {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap();
            let inner = [module, &[name.into()]].concat();
            match name {
                _ if name.ends_with("tests") || ["properties", "template"].contains(&name) => {}
                _ if path.is_dir() => Self::read(&path, &inner, files),
                _ if path.extension().is_none_or(|ending| ending != "rs") => {}
                "lib" | "mod" => {
                    files.push((module.into(), std::fs::read_to_string(path).unwrap()))
                }
                _ => files.push((inner, std::fs::read_to_string(path).unwrap())),
            }
        }
    }

    fn new(files: impl IntoIterator<Item = (Module, String)>) -> Self {
        let code = |text: &str| {
            let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            lines.filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n")
        };
        Self(files.into_iter().map(|(module, text)| (module, code(&text))).collect())
    }

    /// The module that defines what a path names, through any re-exports.
    fn resolve(&self, from: &[String], path: &str) -> Module {
        let mut module = from.to_vec();
        for name in path.split("::") {
            let inner = [&module[..], &[name.into()]].concat();
            match name {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.0.contains_key(&inner) => module = inner,
                _ => {
                    let is_it = |used: &String| {
                        let Some((parent, last)) = used.rsplit_once("::") else { return false };
                        last == name
                            && parent.split("::").next() != Some(name)
                            && self.resolve(&module, parent) != module
                    };
                    let Some(used) = paths(&self.0[&module], true).into_iter().find(is_it) else {
                        break;
                    };
                    module = self.resolve(&module, &used);
                    // Only a module has more to it.
                    if module.last().is_none_or(|last| last != name) {
                        break;
                    }
                }
            }
        }
        module
    }

    fn imports(&self, module: &Module) -> BTreeSet<Module> {
        let all = paths(&self.0[module], false).into_iter().map(|path| self.resolve(module, &path));
        all.filter(|used| used != module && !used.is_empty()).collect()
    }

    /// Each import of a top module that is declared after the importer's own.
    fn upward_imports(&self) -> Vec<String> {
        let floor =
            |module: &Module| self.0[&Vec::new()].find(&format!("mod {};", module.first()?));
        let mut found = Vec::new();
        for module in self.0.keys().filter(|module| !module.is_empty()) {
            let later = self.imports(module).into_iter().filter(|used| floor(used) > floor(module));
            found.extend(later.map(|used| format!("{} uses {}", module.join("/"), used.join("/"))));
        }
        found
    }

    /// The files of each circle.
    fn circles(&self) -> BTreeSet<String> {
        let imports: BTreeMap<_, _> = self.0.keys().map(|own| (own, self.imports(own))).collect();
        let reached_from = |start: &Module| {
            let (mut reached, mut next) = (BTreeSet::new(), Vec::from_iter(&imports[start]));
            while let Some(module) = next.pop() {
                next.extend(imports[module].iter().filter(|_| !reached.contains(module)));
                reached.insert(module);
            }
            reached
        };
        let reach: BTreeMap<_, _> = self.0.keys().map(|own| (own, reached_from(own))).collect();
        let circle = |own: &Module| {
            let members = reach[own].iter().filter(|other| reach[*other].contains(own));
            members.map(|module| module.join("/")).collect::<Vec<_>>().join(" ")
        };
        self.0.keys().map(circle).filter(|circle| !circle.is_empty()).collect()
    }
}

/// The paths in some code, with their braces multiplied out. A re-export is no use of a thing, so
/// those count only if they are asked for, and then only imports do.
fn paths(code: &str, with_reexports: bool) -> Vec<String> {
    let mut found = Vec::new();
    for statement in code.split(';') {
        let is_start = |&(at, _): &(usize, _)| at == 0 || statement[..at].ends_with([' ', '\n']);
        match statement.match_indices("use ").filter(is_start).last() {
            Some((at, _)) if !statement[at..].contains(['"', '(']) => {
                if with_reexports || !statement[..at].lines().last().unwrap_or("").contains("pub") {
                    found.extend(multiplied_out(&statement[at + 4..]));
                }
            }
            _ if with_reexports => {}
            _ => {
                let words = statement.split(|c: char| !c.is_alphanumeric() && !"_:$".contains(c));
                found.extend(words.filter(|word| word.contains("::")).map(String::from));
            }
        }
    }
    found
}

fn multiplied_out(tree: &str) -> Vec<String> {
    let (mut prefixes, mut found) = (vec![String::new()], Vec::new());
    for part in tree.split_inclusive(['{', ',', '}']) {
        let name = part.trim_end_matches(['{', ',', '}']).split_whitespace().next();
        let path = format!("{}{}", prefixes.last().unwrap(), name.unwrap_or(""));
        match part.chars().last() {
            Some('{') => prefixes.push(path),
            last => {
                found.extend(name.map(|_| path));
                prefixes.pop_if(|_| last == Some('}'));
            }
        }
    }
    found
}

fn library() -> Library {
    let mut files = Vec::new();
    Library::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut files);
    assert!(files.len() > 200);
    Library::new(files)
}

#[test]
fn each_folder_uses_only_those_above_it() {
    assert_eq!(library().upward_imports(), [""; 0]);
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    assert_eq!(library().circles(), [].into());
}

#[test]
fn both_are_found_through_braces_and_reexports() {
    let files = [
        ("", "mod low;\nmod high;\npub use high::Top;"),
        ("low", "mod a;\nmod b;\npub(crate) use {a::A, b::B};"),
        ("low/a", "use super::{B as Other, self};"),
        ("low/b", "fn b() { crate::Top::new(); }\n// use super::A;"),
        ("high", "use crate::low::{a::{A}};\npub struct Top;"),
    ];
    let module = |path: &str| path.split_terminator('/').map(String::from).collect();
    let library = Library::new(files.map(|(path, code)| (module(path), code.into())));
    assert_eq!(library.upward_imports(), ["low/b uses high"]);
    assert_eq!(library.circles(), ["high low/a low/b".into()].into());
}
