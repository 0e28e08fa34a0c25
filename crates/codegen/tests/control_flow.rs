//! What the back end builds out of branches, run in the simulator: phis in random graphs, switches,
//! and copies of memory.

use crate::simulate;
use libtest_mimic::{Failed, Trial};
use std::fmt::Write;
use warpcc_codegen::{Options, emit};

pub fn trials() -> Vec<Trial> {
    vec![
        Trial::test("control_flow/random_graphs", || {
            (1..=150).try_for_each(check_random_graph)
        }),
        Trial::test("control_flow/transfers", check_transfers),
        Trial::test(
            "control_flow/threads_do_not_change_the_output",
            check_threads,
        ),
    ]
}

const VARIABLES: usize = 4;
/// The walk ends after this many blocks.
const FUEL: u32 = 40;

/// A block computes `VARIABLES` more values from its phis, then hands a choice of them to one of its successors.
struct Node {
    /// The two phis that are added to make each new value.
    sums: [[usize; 2]; VARIABLES],
    /// A successor, and the value that each of its phis takes.
    edges: Vec<(usize, [usize; VARIABLES])>,
}

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }
}

/// Any block may lead to any other, so the graphs are often irreducible, and full of swaps.
fn random_graph(seed: u64) -> Vec<Node> {
    let random = &mut Random(seed);
    let count = 1 + random.below(6);
    let node = |_| {
        let (first, edge_count) = (random.below(count), 1 + random.below(count));
        Node {
            sums: [(); VARIABLES].map(|()| [random.below(VARIABLES), random.below(VARIABLES)]),
            edges: (first..first + edge_count)
                .map(|next| {
                    (
                        next % count,
                        [(); VARIABLES].map(|()| random.below(2 * VARIABLES)),
                    )
                })
                .collect(),
        }
    };
    (0..count).map(node).collect()
}

/// The phis of the last block of the walk.
fn walk(graph: &[Node], start: u32) -> Vec<u32> {
    let (mut at, mut values) = (0, vec![start, 3, 5, 7]);
    for _ in 1..FUEL {
        let sums = graph[at]
            .sums
            .map(|[left, right]| values[left].wrapping_add(values[right]));
        values.extend(sums);
        let (next, choices) = graph[at].edges[values[VARIABLES] as usize % graph[at].edges.len()];
        (at, values) = (next, choices.map(|choice| values[choice]).into());
    }
    values
}

fn graph_as_ir(graph: &[Node]) -> Result<String, std::fmt::Error> {
    let mut text = String::from(
        "define ptx_kernel void @test(ptr %memory) {\nentry:\n %tid = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n br label %b0\n",
    );
    for (index, node) in graph.iter().enumerate() {
        writeln!(text, "b{index}:")?;
        let incoming = || {
            (0..).zip(graph).flat_map(|(from, node)| {
                node.edges
                    .iter()
                    .filter(|edge| edge.0 == index)
                    .map(move |edge| (from, edge.1))
            })
        };
        for (variable, start) in ["%tid", "3", "5", "7", &FUEL.to_string()]
            .into_iter()
            .enumerate()
        {
            let input = |(from, choices): (usize, [usize; VARIABLES])| match choices.get(variable) {
                Some(choice) => format!("[ %v{from}.{choice}, %choose{from} ]"),
                None => format!("[ %left{from}, %choose{from} ]"),
            };
            let inputs: Vec<String> = incoming()
                .map(input)
                .chain((index == 0).then(|| format!("[ {start}, %entry ]")))
                .collect();
            let name = if variable < VARIABLES {
                format!("%v{index}.{variable}")
            } else {
                format!("%fuel{index}")
            };
            match inputs.is_empty() {
                true => writeln!(text, " {name} = freeze i32 poison")?,
                false => writeln!(text, " {name} = phi i32 {}", inputs.join(", "))?,
            }
        }
        for (variable, [left, right]) in (VARIABLES..).zip(node.sums) {
            writeln!(
                text,
                " %v{index}.{variable} = add i32 %v{index}.{left}, %v{index}.{right}"
            )?;
        }
        writeln!(
            text,
            " %left{index} = sub i32 %fuel{index}, 1\n %spent{index} = icmp eq i32 %left{index}, 0"
        )?;
        writeln!(
            text,
            " br i1 %spent{index}, label %done, label %choose{index}\nchoose{index}:"
        )?;
        writeln!(
            text,
            " %way{index} = urem i32 %v{index}.{VARIABLES}, {}",
            node.edges.len()
        )?;
        let cases: Vec<String> = (1..)
            .zip(&node.edges[1..])
            .map(|(way, edge)| format!("i32 {way}, label %b{}", edge.0))
            .collect();
        writeln!(
            text,
            " switch i32 %way{index}, label %b{} [ {} ]",
            node.edges[0].0,
            cases.join(" ")
        )?;
    }
    text += "done:\n";
    for variable in 0..VARIABLES {
        let inputs: Vec<String> = (0..graph.len())
            .map(|from| format!("[ %v{from}.{variable}, %b{from} ]"))
            .collect();
        writeln!(text, " %last{variable} = phi i32 {}", inputs.join(", "))?;
    }
    for variable in 0..VARIABLES {
        writeln!(
            text,
            " %slot{variable} = getelementptr [{VARIABLES} x i32], ptr %memory, i32 %tid, i32 {variable}"
        )?;
        writeln!(text, " store i32 %last{variable}, ptr %slot{variable}")?;
    }
    Ok(text + " ret void\n}\n")
}

fn check_random_graph(seed: u64) -> Result<(), Failed> {
    const THREADS: u32 = 8;
    let graph = random_graph(seed);
    let text = graph_as_ir(&graph)?;
    let expected: Vec<u8> = (0..THREADS)
        .flat_map(|thread| walk(&graph, thread))
        .flat_map(u32::to_le_bytes)
        .collect();
    let found = simulate::run(
        &warpcc_ir_parser::parse(&text)?,
        "sm_75",
        THREADS as usize,
        &vec![0; expected.len()],
    )?;
    if found == expected {
        Ok(())
    } else {
        Err(format!("seed {seed} gives the wrong result:\n{text}").into())
    }
}

/// Lengths on both sides of each threshold, known and unknown, and moves in both directions.
fn check_transfers() -> Result<(), Failed> {
    let before: Vec<u8> = (0..2048u32).map(|index| (index * 7 % 251) as u8).collect();
    let places = [
        ("memcpy", 1024, 0),
        ("memmove", 16, 0),
        ("memmove", 0, 16),
        ("memset", 16, 0),
    ];
    let shapes = [0, 1, 7, 31, 48, 133, 528, 999]
        .into_iter()
        .flat_map(|length| [1, 4, 16].map(|align| (length, align)));
    for ((name, to, from), (length, align)) in
        shapes.flat_map(|shape| places.map(|place| (place, shape)))
    {
        let mut expected = before.clone();
        let (suffix, source) = if name == "memset" {
            expected[to..to + length].fill(0xA5);
            ("p0.i32", "i8 -91".to_owned())
        } else {
            expected.copy_within(from..from + length, to);
            ("p0.p0.i32", format!("ptr align {align} %from"))
        };
        for count in [length.to_string(), "%unknown".to_owned()] {
            let text = format!(
                "define ptx_kernel void @test(ptr %memory) {{
                   %zero = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
                   %unknown = add i32 %zero, {length}
                   %to = getelementptr i8, ptr %memory, i64 {to}
                   %from = getelementptr i8, ptr %memory, i64 {from}
                   call void @llvm.{name}.{suffix}(ptr align {align} %to, {source}, i32 {count}, i1 false)
                   ret void
                 }}"
            );
            if simulate::run(&warpcc_ir_parser::parse(&text)?, "sm_75", 1, &before)? != expected {
                return Err(format!("wrong memory after\n{text}").into());
            }
        }
    }
    Ok(())
}

fn check_threads() -> Result<(), Failed> {
    let kernels = (0..200).map(|seed| {
        Ok(graph_as_ir(&random_graph(seed))?.replace("@test", &format!("@kernel{seed}")))
    });
    let module = warpcc_ir_parser::parse(&kernels.collect::<Result<String, std::fmt::Error>>()?)?;
    let [alone, together] = [1, 3].map(|threads| {
        emit(
            &module,
            &Options {
                threads,
                ..Options::default()
            },
        )
    });
    if alone? == together? {
        Ok(())
    } else {
        Err("three threads gave other PTX than one".into())
    }
}
