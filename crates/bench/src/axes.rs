//! The ways in which an input can be large, each with a program that is large in that way alone.

pub struct Axis {
    pub name: &'static str,
    /// The size in a large but ordinary file.
    pub usual_size: usize,
    pub generate: fn(usize) -> String,
}

pub const AXES: [Axis; 11] = [
    Axis {
        name: "statements in a block",
        usual_size: 200,
        generate: statements,
    },
    Axis {
        name: "blocks in a function",
        usual_size: 50,
        generate: blocks,
    },
    Axis {
        name: "early exits in a function",
        usual_size: 20,
        generate: early_exits,
    },
    Axis {
        name: "loops in a function",
        usual_size: 10,
        generate: loops,
    },
    Axis {
        name: "phis in a block",
        usual_size: 30,
        generate: phis,
    },
    Axis {
        name: "switch cases",
        usual_size: 50,
        generate: switch_cases,
    },
    Axis {
        name: "kernels in a file",
        usual_size: 20,
        generate: kernels,
    },
    Axis {
        name: "template instances",
        usual_size: 50,
        generate: template_instances,
    },
    Axis {
        name: "macro expansions",
        usual_size: 200,
        generate: macro_expansions,
    },
    Axis {
        name: "initialiser elements",
        usual_size: 2000,
        generate: initialiser_elements,
    },
    Axis {
        name: "unrolled iterations",
        usual_size: 64,
        generate: unrolled_iterations,
    },
];

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

fn kernel(body: &str) -> String {
    format!(
        "__global__ void large(const int* in, int* out, int n) {{\nint x = in[threadIdx.x];\n{body}out[threadIdx.x] = x;\n}}\n"
    )
}

fn statements(count: usize) -> String {
    kernel(&each(count, |index| {
        format!("x = x * 3 + in[threadIdx.x + {index}]; out[{index}] = x;")
    }))
}

fn blocks(count: usize) -> String {
    kernel(&each(count, |index| {
        format!("if (in[{index}] > x) out[{index}] = x; else x += in[x & 255];")
    }))
}

fn early_exits(count: usize) -> String {
    kernel(&each(count, |index| {
        format!("if (in[{index}] == x) return; out[{index}] = x++;")
    }))
}

fn loops(count: usize) -> String {
    kernel(&each(count, |index| {
        format!("for (int i = 0; i < n; i++) x += in[i * n + {index}];")
    }))
}

fn phis(count: usize) -> String {
    let declarations = each(count, |index| format!("int v{index} = in[{index}];"));
    let updates = each(count, |index| {
        format!("v{index} = v{index} * 3 + v{};", (index + 1) % count)
    });
    let uses = each(count, |index| format!("out[{index}] = v{index};"));
    kernel(&format!(
        "{declarations}for (int i = 0; i < n; i++) {{\n{updates}}}\n{uses}"
    ))
}

fn switch_cases(count: usize) -> String {
    kernel(&format!(
        "switch (x) {{\n{}}}\n",
        each(count, |index| format!(
            "case {}: x = in[{index}] + {index}; break;",
            index * 3
        ))
    ))
}

fn kernels(count: usize) -> String {
    each(count, |index| {
        kernel(&format!(
            "for (int i = 0; i < n; i++) x += in[i] * {index};\n"
        ))
        .replace("large", &format!("kernel{index}"))
    })
}

fn template_instances(count: usize) -> String {
    let template = "template <int N> struct Step { static __device__ int apply(int x) { return x * N + (x >> 3); } };\n";
    template.to_owned()
        + &kernel(&each(count, |index| {
            format!("x = Step<{index}>::apply(x);")
        }))
}

fn macro_expansions(count: usize) -> String {
    let macros = "#define MIX(a, b) ((a) * 5 ^ (b))\n#define ROUND(k) x = MIX(MIX(x, k), n);\n";
    macros.to_owned() + &kernel(&each(count, |index| format!("ROUND({index})")))
}

fn initialiser_elements(count: usize) -> String {
    format!(
        "__device__ int table[] = {{\n{}}};\n{}",
        each(count, |index| format!("{},", index * 7)),
        kernel("x = table[x];\n")
    )
}

fn unrolled_iterations(count: usize) -> String {
    kernel(&format!(
        "#pragma unroll\nfor (int i = 0; i < {count}; i++) {{ x += in[threadIdx.x + i * n]; out[i] = x; }}\n"
    ))
}
