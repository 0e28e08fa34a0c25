//! The call graph: which function calls which, and an order that puts callees first.
//!
//! Functions that call each other in a circle form one *component*. Tarjan's algorithm finds the
//! components in a single depth-first walk, and finishes each before any that calls into it.

use cranelift_entity::{EntitySet, SecondaryMap};
use warpcc_ir::{Contents, FuncId, Module, Op, Symbol, Symbols};

#[derive(Clone, Debug, Default)]
struct Node {
    callees: Vec<FuncId>,
    callers: Vec<FuncId>,
    calls_indirectly: bool,
    is_address_taken: bool,
    is_recursive: bool,
}

/// The direct calls of a module, as it was when the graph was built.
#[derive(Clone, Debug, Default)]
pub struct CallGraph {
    nodes: SecondaryMap<FuncId, Node>,
    components: Vec<Vec<FuncId>>,
}

impl CallGraph {
    /// The `NAME` of `print<NAME>`.
    pub const NAME: &'static str = "call-graph";

    pub fn new(module: &Module) -> CallGraph {
        let mut graph = CallGraph::default();
        graph.record_calls(module);
        graph.record_taken_addresses(module);
        graph.components = find_components(&graph, module);
        for component in &graph.components {
            for &id in component {
                graph.nodes[id].is_recursive =
                    component.len() > 1 || graph.nodes[id].callees.contains(&id);
            }
        }
        graph
    }

    fn record_calls(&mut self, module: &Module) {
        for func in module.definitions() {
            let caller = func.id();
            for inst in func.all_insts() {
                match func.op(inst) {
                    Op::Call(callee) if self.callers(callee).last() != Some(&caller) => {
                        self.nodes[callee].callers.push(caller);
                        self.nodes[caller].callees.push(callee);
                    }
                    Op::CallIndirect(_) => self.nodes[caller].calls_indirectly = true,
                    _ => {}
                }
            }
        }
    }

    fn record_taken_addresses(&mut self, module: &Module) {
        let in_code = module
            .definitions()
            .flat_map(|func| func.used_addresses())
            .map(|entry| entry.0);
        let in_data = module
            .symbols
            .globals()
            .flat_map(|(_, global)| match &global.contents {
                Contents::Data(data) => &data.relocations[..],
                _ => &[],
            });
        for symbol in in_code.chain(in_data.map(|relocation| relocation.target)) {
            if let Symbol::Function(id) = symbol {
                self.nodes[id].is_address_taken = true;
            }
        }
    }

    /// The components of the defined functions, each after all those that it calls.
    pub fn bottom_up(&self) -> &[Vec<FuncId>] {
        &self.components
    }

    /// Each once, declarations included.
    pub fn callees(&self, id: FuncId) -> &[FuncId] {
        &self.nodes[id].callees
    }

    /// Each once.
    pub fn callers(&self, id: FuncId) -> &[FuncId] {
        &self.nodes[id].callers
    }

    pub fn calls_indirectly(&self, id: FuncId) -> bool {
        self.nodes[id].calls_indirectly
    }

    /// Whether it may be called through a pointer, so that `callers` is not the whole story.
    pub fn is_address_taken(&self, id: FuncId) -> bool {
        self.nodes[id].is_address_taken
    }

    /// Whether a chain of direct calls leads from it to itself.
    pub fn is_recursive(&self, id: FuncId) -> bool {
        self.nodes[id].is_recursive
    }

    pub fn print(&self, symbols: &Symbols) -> String {
        let name = |&id: &FuncId| format!("@{}", symbols[id].name);
        let mut text = format!("{}, callees first:\n", Self::NAME);
        for id in self.components.iter().flatten() {
            let callees: Vec<String> = self.callees(*id).iter().map(name).collect();
            let note = if self.is_recursive(*id) {
                ", recursively"
            } else {
                ""
            };
            text += &format!("  {} calls [{}]{note}\n", name(id), callees.join(", "));
        }
        text
    }
}

fn find_components(graph: &CallGraph, module: &Module) -> Vec<Vec<FuncId>> {
    let mut components = Vec::new();
    let mut finished = EntitySet::new();
    // The functions whose component is not known yet, and where each stands in that list.
    let mut open: Vec<FuncId> = Vec::new();
    let mut position: SecondaryMap<FuncId, Option<usize>> = SecondaryMap::new();
    // The walk's path. Each step has its remaining callees, and the earliest open function that it reaches.
    let mut path = Vec::new();
    let roots: Vec<FuncId> = module.definitions().map(|func| func.id()).collect();
    path.push((None, roots.iter(), 0));
    while let Some((caller, callees, earliest)) = path.last_mut() {
        match callees.next().map(|&callee| (callee, position[callee])) {
            Some((callee, _)) if finished.contains(callee) || module.body(callee).is_none() => {}
            Some((_, Some(reached))) => *earliest = reached.min(*earliest),
            Some((callee, None)) => {
                position[callee] = Some(open.len());
                path.push((Some(callee), graph.callees(callee).iter(), open.len()));
                open.push(callee);
            }
            None => {
                let (caller, earliest) = (*caller, *earliest);
                path.pop();
                if caller.is_some_and(|caller| position[caller] == Some(earliest)) {
                    finished.extend(open[earliest..].iter().copied());
                    components.push(open.split_off(earliest));
                } else if let Some(step) = path.last_mut() {
                    step.2 = step.2.min(earliest);
                }
            }
        }
    }
    components
}
