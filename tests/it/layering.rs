//! The module structure that docs/architecture.md describes.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};

use crate::support::list_paths;

/// A module may import only from its own line or a later one.
const LAYERS: [&[&str]; 16] = [
    &["cli", "tui", "mcp", "hook", "tick"],
    &["export"],
    &["present"],
    &["setup"],
    &["automation"],
    &["commands"],
    &["query"],
    &["sync"],
    &["indexer"],
    &["engine"],
    &["store"],
    &["clients"],
    &["config", "platform"],
    &["error"],
    &["wall", "trust"],
    &["mail", "text"],
];

type ModulePath = Vec<String>;

/// The paths that one file names, outside its tests.
#[derive(Default)]
struct References {
    paths: Vec<ModulePath>,
    /// What each `use` binds, which a re-export or a later path goes through.
    imports: BTreeMap<String, ModulePath>,
}

impl References {
    fn add_tree(&mut self, mut prefix: ModulePath, tree: &syn::UseTree) {
        let (ident, name) = match tree {
            syn::UseTree::Path(path) => {
                prefix.push(path.ident.to_string());
                return self.add_tree(prefix, &path.tree);
            }
            syn::UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|item| self.add_tree(prefix.clone(), item));
            }
            syn::UseTree::Glob(_) => return self.paths.push(prefix),
            syn::UseTree::Name(name) => (&name.ident, &name.ident),
            syn::UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        prefix.extend((ident != "self").then(|| ident.to_string()));
        let name = if name == "self" {
            prefix.last().unwrap().clone()
        } else {
            name.to_string()
        };
        self.imports.insert(name, prefix.clone());
        self.paths.push(prefix);
    }
}

impl Visit<'_> for References {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(Vec::new(), &item.tree);
    }

    fn visit_item_mod(&mut self, _inline_tests: &syn::ItemMod) {}

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(
                path.segments
                    .iter()
                    .map(|segment| segment.ident.to_string())
                    .collect(),
            );
        }
        visit::visit_path(self, path);
    }
}

struct Modules(BTreeMap<ModulePath, References>);

impl Modules {
    fn parse_sources() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        let mut modules = BTreeMap::new();
        for file in list_paths(&root)
            .into_iter()
            .filter(|path| path.extension() == Some("rs".as_ref()))
        {
            let relative = file.strip_prefix(&root).unwrap().with_extension("");
            let mut module = Vec::from_iter(
                relative
                    .iter()
                    .map(|part| part.to_string_lossy().into_owned()),
            );
            module.pop_if(|name| name == "mod" || name == "lib");
            let mut references = References::default();
            references
                .visit_file(&syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap());
            modules.insert(module, references);
        }
        modules.retain(|module, _| {
            !module
                .iter()
                .any(|name| ["tests", "internals"].contains(&name.as_str()))
        });
        Self(modules)
    }

    /// The module that defines what `path` names in `module`; `None` for another crate's item.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<ModulePath> {
        let mut current = module.to_vec();
        for (index, segment) in path.iter().enumerate() {
            let child = [&current[..], std::slice::from_ref(segment)].concat();
            match segment.as_str() {
                "crate" => current.clear(),
                "super" => drop(current.pop()),
                "self" => {}
                _ if self.0.contains_key(&child) => current = child,
                _ => {
                    let import = self.0[&current]
                        .imports
                        .get(segment)
                        .filter(|import| import[0] != *segment);
                    return match import {
                        Some(import) => {
                            self.resolve(&current, &[import, &path[index + 1..]].concat())
                        }
                        None => (index > 0).then_some(current),
                    };
                }
            }
        }
        Some(current)
    }

    /// For each import, the two sibling modules that contain its ends.
    fn list_sibling_edges(&self) -> BTreeSet<(String, String)> {
        let mut edges = BTreeSet::new();
        for (module, references) in &self.0 {
            for target in references
                .paths
                .iter()
                .filter_map(|path| self.resolve(module, path))
            {
                if let Some(depth) = module.iter().zip(&target).position(|(from, to)| from != to) {
                    edges.insert((module[..=depth].join("::"), target[..=depth].join("::")));
                }
            }
        }
        edges
    }
}

/// The edges that are left once every module without a dependency has been removed, repeatedly.
fn find_cyclic_edges(mut edges: BTreeSet<(String, String)>) -> BTreeSet<(String, String)> {
    loop {
        let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let edge_count = edges.len();
        edges.retain(|(from, to)| sources.contains(to) && targets.contains(from));
        if edges.len() == edge_count {
            return edges;
        }
    }
}

#[test]
fn no_sibling_modules_form_a_cycle_and_no_layer_imports_from_above() {
    let mut edges = Modules::parse_sources().list_sibling_edges();
    assert_eq!(find_cyclic_edges(edges.clone()), BTreeSet::new());

    let get_layer = |module: &str| {
        let layer = LAYERS.iter().position(|layer| layer.contains(&module));
        layer.unwrap_or_else(|| panic!("{module} is in no layer"))
    };
    let top_level = edges
        .iter()
        .filter(|(from, _)| !from.contains("::") && from != "main");
    let upward = Vec::from_iter(top_level.filter(|(from, to)| get_layer(from) > get_layer(to)));
    assert!(upward.is_empty(), "{upward:?}");

    // The check itself can fail.
    assert!(edges.contains(&("commands".to_owned(), "sync".to_owned())));
    edges.insert(("sync".to_owned(), "commands".to_owned()));
    assert!(!find_cyclic_edges(edges).is_empty());
}
