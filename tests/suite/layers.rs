//! The imports follow the table of layers in `docs/architecture.md`, and never go round in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use crate::support::files_under;
use syn::UseTree;

#[test]
fn no_module_uses_one_of_a_higher_layer() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| faces"));
    let depths: BTreeMap<_, _> = (rows.take_while(|line| line.starts_with('|')).enumerate())
        .flat_map(|(depth, row)| {
            let modules = row.split('|').nth(2).unwrap().split('`').skip(1).step_by(2);
            modules.map(move |module| (module, depth))
        })
        .collect();

    let mut imports = 0;
    for file in sources_under(&root.join("src")) {
        let inner = file.strip_prefix(root.join("src")).unwrap().with_extension("");
        let module = inner.iter().next().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        let depth = depths.get(module).unwrap_or_else(|| panic!("{module} is in no layer"));
        let text = fs::read_to_string(&file).unwrap();
        let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
        for path in code.flat_map(|line| line.split("crate::").skip(1)) {
            let names = path.split(|letter: char| !letter.is_alphanumeric());
            let names = names.take(if path.starts_with('{') { usize::MAX } else { 1 });
            for (used, its_depth) in names.filter_map(|name| depths.get_key_value(name)) {
                assert!(its_depth >= depth, "{} uses {used}", file.display());
                imports += 1;
            }
        }
    }
    assert!(imports > 100, "{imports}");
}

/// A path of names from the crate's root.
type Name = Vec<String>;

/// Lists what a `use` item brings in, with `prefix` before each.
fn flatten(tree: &UseTree, prefix: Name, names: &mut Vec<Name>) {
    let with = |last: &syn::Ident| [prefix.clone(), vec![last.to_string()]].concat();
    match tree {
        UseTree::Path(path) => flatten(&path.tree, with(&path.ident), names),
        UseTree::Group(group) => {
            group.items.iter().for_each(|it| flatten(it, prefix.clone(), names))
        }
        UseTree::Name(name) => names.push(with(&name.ident)),
        UseTree::Rename(name) => names.push(with(&name.ident)),
        UseTree::Glob(_) => names.push(prefix),
    }
}

/// Returns what the file of `module` imports from its own crate.
fn imports_of(module: &Name, text: &str) -> Vec<Name> {
    let mut names = Vec::new();
    for item in syn::parse_file(text).unwrap().items {
        if let syn::Item::Use(item) = item {
            flatten(&item.tree, Vec::new(), &mut names);
        }
    }
    let from_the_root = |name: Name| {
        let supers = name.iter().take_while(|part| *part == "super").count();
        match &*name[0] {
            "crate" => name[1..].to_vec(),
            _ => [&module[..module.len() - supers], &name[supers..]].concat(),
        }
    };
    names.into_iter().map(from_the_root).collect()
}

/// Finds the module that defines `name`, following re-exports.
fn home_of<'a>(name: &'a [String], modules: &'a BTreeMap<Name, Vec<Name>>) -> &'a [String] {
    let length = (0..=name.len()).rfind(|&length| modules.contains_key(&name[..length])).unwrap();
    let (module, item) = (&name[..length], name.get(length));
    let reexport = modules[module].iter().find(|it| it.last() == item && **it != name);
    reexport.filter(|it| it.len() > length + 1).map_or(module, |it| home_of(it, modules))
}

/// Returns the modules that are on a circle of imports between siblings, or between two such circles.
fn in_circles(modules: &BTreeMap<Name, Vec<Name>>) -> BTreeSet<String> {
    let mut edges = BTreeSet::new();
    for (from, name) in
        modules.iter().flat_map(|(from, names)| names.iter().map(move |it| (from, it)))
    {
        let to = home_of(name, modules);
        if let Some(fork) = from.iter().zip(to).position(|(a, b)| a != b) {
            edges.insert((from[..=fork].join("/"), to[..=fork].join("/")));
        }
    }
    loop {
        let (starts, ends): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        if starts == ends {
            return starts;
        }
        edges.retain(|(from, to)| ends.contains(from) && starts.contains(to));
    }
}

#[test]
fn no_files_of_a_folder_import_each_other_in_a_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::new();
    for file in sources_under(&root) {
        let inner = file.strip_prefix(&root).unwrap().with_extension("");
        let parts = inner.iter().map(|part| part.to_str().unwrap().to_owned());
        let module: Name = parts.filter(|part| part != "mod" && part != "lib").collect();
        modules.insert(module.clone(), imports_of(&module, &fs::read_to_string(&file).unwrap()));
    }
    assert_eq!(in_circles(&modules), BTreeSet::new());

    // `Cells` has a digest, so this import would close a circle through its parent's re-export.
    let digest = ["pattern", "digest"].map(String::from).to_vec();
    modules.insert(digest.clone(), imports_of(&digest, "use super::Cells;"));
    assert!(in_circles(&modules).contains("pattern/digest"));
}

fn sources_under(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_under(folder).into_iter().filter(|file| file.extension().is_some_and(|it| it == "rs"))
}
